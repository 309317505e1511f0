package message

import "afterword/internal/model"

// correction says that what a destination was told no longer holds, and what does instead.
func (w words) correction(n model.News) Message {
	now, was := ofNews(n), OfVerdict(*n.Corrects)
	switch {
	case now.Measured() && was.Measured():
		return join("\n", w.say("correction.replaced", args{"was": w.verdict(was)}), w.edit(n, now))
	case now.Measured():
		return join("\n", w.say("correction.restored", nil), w.edit(n, now))
	case was.Measured():
		retraction := w.say("correction.retracted", args{"deed": w.deed(*n.Edit, n.At), "was": w.verdict(was)})
		return join("\n", retraction, w.change("edit.commits", *n.Edit, n.CommitURL))
	}
	return nil
}
