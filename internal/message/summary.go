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
		switch f, ok := findingOf(n); {
		case !ok:
		case f.chance > 0:
			others = append(others, w.withReport(" ", w.summaryLine(n, f), n))
		case f.outcome == model.Worsened:
			worse = append(worse, w.withReport(" ", w.summaryLine(n, f), n))
		case f.outcome == model.Improved:
			better = append(better, w.withReport(" ", w.summaryLine(n, f), n))
		default:
			others = append(others, w.withReport(" ", w.summaryLine(n, f), n))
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

func (w words) summaryLine(n model.News, f finding) Message {
	if s := n.Score; s != nil {
		return w.say("summary.skill", args{"who": w.who(s.Skill), "edits": w.count("score.edits", float64(s.Pooled)), "verdict": w.namedVerdict(f)})
	}
	e := n.Edit
	commit := measuredCommits(*e)[0]
	line := w.say("summary.edit", args{
		"who": w.who(e.Skill), "date": text(e.Landed.Format(time.DateOnly)), "commit": linked(model.ShortHash(commit), n.CommitURL+commit), "verdict": w.namedVerdict(f),
	})
	return join(" ", line, w.warn("harmed", e.Harmed() || e.Metric.OfVisits() && e.LostVisits()))
}

// namedVerdict leaves bounce rate unnamed, as the usual one.
func (w words) namedVerdict(f finding) Message {
	if f.metric == model.BounceRate {
		return w.verdict(f)
	}
	return join(", ", w.metric(f.metric), w.verdict(f))
}
