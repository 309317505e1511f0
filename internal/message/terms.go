package message

import (
	"slices"

	"afterword/internal/model"
)

// Outcome names an outcome.
func Outcome(o model.Outcome) Phrase { return Say("outcome."+string(o), nil) }

// Reason names a reason in a few words, such as "too few visits" or "too few clicks". It is nil if there is none.
func Reason(r model.Reason, m model.Metric) Phrase {
	return aboutReason(r, "name", Args{"counted": Counted(m)})
}

// Meaning says what a reason means in general, and its cure. It is nil if there is none.
func Meaning(r model.Reason) Phrase { return aboutReason(r, "meaning", nil) }

func aboutReason(r model.Reason, part string, a Args) Phrase {
	if r == "" {
		return nil
	}
	id := "reason." + string(r) + "." + part
	return func(w words) Message {
		if !w.has(id) { // it came from a newer worker
			return literal(string(r))
		}
		return Say(id, a)(w)
	}
}

// Metric names a metric in lower case, such as "bounce rate". One that the settings define keeps its name.
func Metric(m model.Metric) Phrase {
	if slices.Contains(model.KnownMetrics(), m) {
		return Say("metric_name."+m.String(), nil)
	}
	return Verbatim(m.Name)
}

// MetricAndUnit says what a metric's effects are in: "bounce rate, in percentage points".
func MetricAndUnit(m model.Metric) Phrase {
	return Say("metric_unit."+m.Unit(), Args{"metric": Metric(m)})
}

// Amount says a size in a metric's unit: "7 points" or "12%". The caller rounds it.
func Amount(m model.Metric, size float64) Phrase {
	return func(w words) Message { return w.amount(size, m) }
}

// Gain says "7 points better" of a positive gain, and "7 points worse" of a negative one. The caller rounds it.
func Gain(m model.Metric, gain float64) Phrase {
	return func(w words) Message { return w.gain(gain, m) }
}

// Counted names what a metric is judged from: "visits", "clicks", "impressions", or what the settings say.
func Counted(m model.Metric) Phrase {
	return func(w words) Message { return w.say("counted."+counted(m), args{"name": named(m.Of, Plain)}) }
}

// Sample counts that: "1,840 visits".
func Sample(m model.Metric, n int) Phrase {
	return func(w words) Message { return w.sample("count", n, m) }
}

// Design says how an edit that had a plan is judged. It is nil if it had none.
func Design(d model.Design) Phrase {
	switch {
	case d.Randomised:
		return Say("plan.randomised", Args{"plan": Verbatim(d.Plan)})
	case d.Plan != "":
		return func(w words) Message { return join(" ", w.deviation(d), literal(d.Deviation)) }
	}
	return nil
}

// Proposals says what became of a skill's proposals. It is nil if there were none.
func Proposals(p model.ProposalCounts) Phrase {
	if p == (model.ProposalCounts{}) {
		return nil
	}
	return Say("card.proposals", Args{"landed": Number(p.Landed), "reverted": Number(p.Reverted), "open": Number(p.Open), "expired": Number(p.Expired)})
}

// Reverted says how much of an edit has since been undone. It says nothing if none has.
func Reverted(e model.Edit) Phrase { return func(w words) Message { return w.reverted(e) } }
