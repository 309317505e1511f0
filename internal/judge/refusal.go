package judge

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"afterword/internal/model"
)

// A refusal says why an edit or a page has no measurement: what was missing, and by how much.
type refusal struct {
	reason model.Reason
	clause string // starts in lower case, and has no full stop
	// lasting is set where a longer window could not lift it.
	lasting bool
}

func refuse(reason model.Reason, format string, args ...any) *refusal {
	return &refusal{reason: reason, clause: fmt.Sprintf(format, args...)}
}

// final marks the refusal as lasting.
func (r *refusal) final() *refusal {
	r.lasting = true
	return r
}

func (r *refusal) sentence() string {
	return strings.ToUpper(r.clause[:1]) + model.OneLine(r.clause[1:]) + "."
}

// mainReason speaks for the pages left out of an edit of so many, with the reason of the busiest.
func mainReason(leftOut []editedPage, of int) *refusal {
	weight := func(p editedPage) int {
		if p.leftOut.reason == model.TouchUp { // it gave way to another page, whose reason is the cause
			return -1
		}
		return p.before.Visits
	}
	p := slices.MaxFunc(leftOut, func(a, b editedPage) int { return weight(a) - weight(b) })
	r := *p.leftOut
	switch of {
	case 1:
	case len(leftOut):
		r.clause = fmt.Sprintf("none of the %d pages can be measured. For %s, %s", of, p.url, r.clause)
	default:
		r.clause = fmt.Sprintf("without %d of the %d pages, too little is left to measure. For %s, %s", len(leftOut), of, p.url, r.clause)
		r.lasting = false
	}
	return &r
}

// roundUp keeps a figure that is over a limit from printing as the limit.
func roundUp(x float64) float64 { return math.Ceil(10*x) / 10 }
