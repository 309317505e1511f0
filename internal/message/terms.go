package message

import (
	"slices"

	"afterword/internal/model"
)

// Outcome names an outcome.
func Outcome(o model.Outcome) Phrase { return Say("outcome."+string(o), nil) }

// Reason names a reason in a few words, such as "too few visits". It is nil if there is none.
func Reason(r model.Reason) Phrase { return aboutReason(r, "name") }

// Meaning says what a reason means in general, and its cure. It is nil if there is none.
func Meaning(r model.Reason) Phrase { return aboutReason(r, "meaning") }

func aboutReason(r model.Reason, part string) Phrase {
	if r == "" {
		return nil
	}
	return Say("reason."+string(r)+"."+part, nil)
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

// Sample counts what a metric is judged from: "1,840 visits", or clicks or impressions.
func Sample(m model.Metric, n int) Phrase {
	switch {
	case m.Of != "":
		return Say("count.own", Args{"n": Number(n), "name": Verbatim(m.Of)})
	case m == model.Clicks:
		return Count("count.clicks", n)
	case m == model.ClickRate:
		return Count("count.impressions", n)
	}
	return Count("count.visits", n)
}

// Reverted says how much of an edit has since been undone. It says nothing if none has.
func Reverted(e model.Edit) Phrase { return func(w words) Message { return w.reverted(e) } }
