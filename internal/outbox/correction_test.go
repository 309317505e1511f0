package outbox

import (
	"net/http"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

func TestWhichNewVerdictsCallForACorrection(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*model.Edit)
		want   []string
	}{
		"new figures within the range": {newstest.Moved(model.Improved, -10, -1, 3), nil},
		"another metric":               {func(e *model.Edit) { regression(e); e.Metric = model.Clicks }, nil},
		"a larger effect":              {newstest.Moved(model.Improved, -12, -1, 3), []string{"edit.corrected a improved"}},
		"a smaller effect":             {newstest.Moved(model.Improved, -4, -1, 2), []string{"edit.corrected a improved"}},
		"the same effect, less sure":   {newstest.Moved(model.NoChange, -9, -2, 7.5), []string{"edit.corrected a no_change"}},
		"only a possible win":          {possible, []string{"edit.corrected a improved"}},
		"a refusal":                    {refusal, []string{"edit.corrected a cannot_tell"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			hook := f.webhook("")
			f.judge(edit("a"))
			hook.gets("edit.measured a")
			f.judge(edit("a", c.change))
			hook.gets(c.want...)
			f.judge(edit("a", c.change))
			hook.gets()
		})
	}
}

func TestOnlyThoseWhoHeardAResultGetItsCorrections(t *testing.T) {
	f := newFixture(t)
	heard, down := f.webhook(""), f.webhook("")
	down.answer(http.StatusServiceUnavailable)
	f.judge(edit("a"))
	heard.gets("edit.measured a")

	down.answer(0)
	f.judge(edit("a", refusal))
	heard.gets("edit.corrected a cannot_tell")
	down.gets()

	f.judge(edit("a", inconclusive)) // having been told to disregard it, nobody needs to hear this
	heard.gets()
	f.judge(edit("a", regression))
	heard.gets("edit.corrected a worsened")
	down.gets("edit.measured a worsened")
	if ids := heard.ids(); ids[0] == ids[1] || ids[1] == ids[2] {
		t.Errorf("a receiver would take %q for repeats", ids)
	}
}

func TestAnUnsentCorrectionIsDroppedIfTheResultComesBack(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.judge(edit("a"))
	hook.gets("edit.measured a")
	f.judge(edit("a", refusal), edit("a"))
	hook.gets()
}

func TestAResultIsCorrectedUnderItsEditsNewID(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	old := edit("a")
	f.judge(old)
	hook.gets("edit.measured a")

	samePage := func(e *model.Edit) { e.Pages = old.Pages }
	f.judge(edit("other", samePage, refusal)) // while the first edit stands, this one is no successor
	hook.gets()

	old.Withdrawn = true
	f.revise(old)
	f.judge(edit("b", samePage, waiting(model.WindowOpen)), edit("b", samePage))
	hook.gets()
	f.judge(edit("b", samePage, regression))
	hook.gets("edit.corrected b worsened")
}

func TestAChatIsToldThatAWinIsNowOnlyPossible(t *testing.T) {
	f := newFixture(t)
	chat := f.chat()
	f.judge(edit("a"))
	chat.gets("7 points better")
	f.judge(edit("a", possible))
	chat.gets("possible win")
}
