package message

import (
	"slices"
	"time"

	"afterword/internal/model"
)

// summarised is how many results a summary gives in full. With more, it might not fit Discord's limit.
const summarised = 6

// Summary tells of several successful measurements of one site at once, those that call for action first.
func Summary(news []model.News) Message { return summary("summary.heading", news) }

// Digest is Summary for a week's measurements.
func Digest(news []model.News) Message { return summary("summary.digest", news) }

func summary(headingID string, news []model.News) Message {
	w := wordsIn(news[0].Language)
	var worse, better, others []Message
	for _, n := range news {
		r := ofNews(n)
		if !r.Measured() {
			continue
		}
		switch line := w.withReport(" ", w.summaryLine(n, r), n); {
		case r.Possible || r.Outcome == model.NoChange:
			others = append(others, line)
		case r.Outcome == model.Worsened:
			worse = append(worse, line)
		default:
			better = append(better, line)
		}
	}
	lines := slices.Concat(worse, better, others)
	size := func(lines []Message) Message { return w.number(float64(len(lines))) }
	heading := join(" ", w.count(headingID, float64(len(lines))),
		w.say("summary.tally", args{"better": size(better), "worse": size(worse), "others": size(others)}))
	if len(lines) > summarised {
		lines = append(lines[:summarised], w.say("summary.more", args{"n": size(lines[summarised:]), "command": literal("afterword edits")}))
	}
	return join("\n", heading, join("\n", lines...))
}

func (w words) summaryLine(n model.News, r Result) Message {
	if s := n.Score; s != nil {
		return w.say("summary.skill", args{"who": w.who(s.Skill), "edits": w.count("score.edits", float64(s.Pooled)), "verdict": w.namedVerdict(r)})
	}
	e := n.Edit
	commit := measuredCommits(*e)[0]
	line := w.say("summary.edit", args{
		"who": w.who(e.Skill), "date": text(e.Landed.Format(time.DateOnly)), "commit": linked(model.ShortHash(commit), n.CommitURL+commit), "verdict": w.namedVerdict(r),
	})
	return join(" ", line, w.warn("harmed", e.Harmed() || LostSample(e.Verdict)))
}

// namedVerdict leaves bounce rate unnamed, as the usual one.
func (w words) namedVerdict(r Result) Message {
	if r.metric == model.BounceRate {
		return w.verdict(r)
	}
	return join(", ", w.metric(r.metric), w.verdict(r))
}
