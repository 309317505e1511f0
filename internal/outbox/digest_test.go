package outbox

import (
	"net/http"
	"testing"
)

func TestADigestHoldsTheWeeksMeasurements(t *testing.T) {
	f := newFixture(t)
	digest := f.webhook("weekly")
	f.judge(edit("a"), edit("b", possible), edit("c", refusal), edit("d", inconclusive))
	digest.gets()
	f.on(monday - 1)
	digest.gets()
	f.on(monday)
	digest.gets("digest.created [a b]")

	f.judge(edit("e")) // too late for this week's
	digest.gets()
	f.on(monday + 6)
	digest.gets()
	f.on(monday + 9) // no pass ran on Monday
	digest.gets("digest.created [e]")
	f.on(monday + 14)
	digest.gets()
}

func TestARepeatedDigestIsTheSame(t *testing.T) {
	f := newFixture(t)
	digest := f.webhook("weekly")
	digest.answer(http.StatusServiceUnavailable)
	f.on(monday)
	f.judge(edit("a"))
	digest.gets()

	digest.answer(0)
	f.judge(edit("b"))
	digest.gets("digest.created [a]")
	f.on(monday + 7)
	digest.gets("digest.created [b]")
	if ids := digest.ids(); ids[0] != ids[1] || ids[1] == ids[2] {
		t.Errorf("the attempts were %q", ids)
	}
}

func TestADigestThatWasMadeWaitsWhole(t *testing.T) {
	f := newFixture(t)
	digest := f.webhook("weekly")
	digest.answer(http.StatusServiceUnavailable)
	f.on(monday)
	doubted := edit("a")
	f.judge(doubted, edit("b"))
	digest.gets()

	digest.answer(0)
	doubted.Due = monday
	f.revise(doubted)
	digest.gets()
	f.revise(edit("a"))
	digest.gets("digest.created [a b]")
}

func TestACorrectionGoesAheadOfTheDigest(t *testing.T) {
	f := newFixture(t)
	digest := f.webhook("weekly")
	f.on(monday)
	f.judge(edit("a"))
	digest.gets("digest.created [a]")
	f.judge(edit("a", refusal))
	digest.gets("edit.corrected a")
}

func TestWithoutItsDigestAPossibleResultIsNotPosted(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("weekly")
	f.judge(edit("a", possible), edit("b"))
	f.Site.Notify[0].Digest = ""
	hook.gets("edit.measured b")
}
