package message

import "afterword/internal/model"

// correction says that what a destination was told no longer holds, and what does instead.
func (w words) correction(n model.News) Message {
	now, isMeasured := findingOf(n)
	was, wasMeasured := findingOf(model.News{Edit: &model.Edit{Verdict: *n.Corrects}})
	switch {
	case isMeasured && wasMeasured:
		return join("\n", w.say("correction.replaced", args{"was": w.verdict(was)}), w.edit(n, now))
	case isMeasured:
		return join("\n", w.say("correction.restored", nil), w.edit(n, now))
	case wasMeasured:
		retraction := w.say("correction.retracted", args{"deed": w.deed(*n.Edit, n.At), "was": w.verdict(was)})
		return join("\n", retraction, w.change("edit.commits", *n.Edit, n.CommitURL))
	}
	return nil
}
