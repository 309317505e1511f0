package judge

import (
	"slices"
	"testing"

	"afterword/internal/model"
)

// TestPlacebosAmongRealChanges lays each real site's own commits over its
// traffic, so that pages have the steps that they really had.
func TestPlacebosAmongRealChanges(t *testing.T) {
	const material = 20 // lines; the calendars do not give pages' lengths
	for _, g := range needReal(t) {
		calendar := readData(t, g.name+"_edits.csv")
		g.site = g.site.Copy(g.site.Start, parseDay(t, calendar[len(calendar)-1][0]), 0)
		var judged, wrong rate
		reasons := map[model.Reason]int{}
		for p := range g.placebos(edits(120), allPicks...) {
			r := newRepo(p.Site)
			for _, row := range calendar {
				day, page := parseDay(t, row[0]), slices.Index(p.Pages, model.PagePath(row[1]))
				if day >= p.Start && day <= p.End() && page >= 0 && parseCount(t, row[4])+parseCount(t, row[5]) >= material {
					r.change(day, page)
				}
			}
			e := r.edit("skill", p.landing, p.edited...)
			v := must(r.site(defaults, p.End()+1).Edit(t.Context(), e)).Verdict
			if judged.add(v.Outcome.Measured()); v.Outcome.Measured() {
				wrong.add(claims(v.Outcome))
			} else {
				reasons[v.Reason]++
			}
		}
		t.Logf("%s: judged %v, falsely %v; refused %v", g.name, judged, wrong, reasons)
		wrong.atMost(t, g.name+": false verdicts", 0.05)
	}
}
