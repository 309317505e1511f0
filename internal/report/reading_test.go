package report

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

func TestInBrowser(t *testing.T) {
	ctx := browser(t)
	run(ctx, t, chromedp.Navigate("about:blank"))
	for _, test := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"layout", testLayout}, {"links", testLinks}, {"opening at an edit", testOpeningAtAnEdit}, {"filters", testFilters},
		{"a page's history", testPageHistory}, {"chart values", testChartValues}, {"focus", testFocusIsNeverHidden},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(ctx, t) })
	}
}

func testLayout(ctx context.Context, t *testing.T) {
	requests := watch(ctx, t)
	b := open(ctx, t, "", sample(6), awkward())
	b.want(`[".headline", ".answer .improved a", ".answer .worsened a", ".next li"].map(one).every(inView)`, true)
	b.eval(`all("details").forEach(d => d.open = true)`)
	b.want(`all("path.is-edited").filter(p => p.getBoundingClientRect().width > 100).length`, 9)
	b.want(fmt.Sprintf(`all("code").some(c => c.textContent == %q) && !all("img, script:not([type])").length`, script), true)

	for scheme, background := range map[string]string{"light": "rgb(246, 245, 241)", "dark": "rgb(18, 20, 23)"} {
		b.emulate(emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.want(`getComputedStyle(document.body).backgroundColor`, background)
		screenshot(ctx, t, scheme+".png")
	}
	for _, width := range []int64{320, 600, 860, 1280} {
		run(ctx, t, chromedp.EmulateViewport(width, 800))
		// Cards clip what sticks out of them, so the page's own width does not tell the whole story.
		b.want(`[innerWidth, ...all("html, .card").filter(e => e.scrollWidth > e.clientWidth).map(e => e.className)]`, width)
		screenshot(ctx, t, fmt.Sprintf("%d.png", width))
	}
	if diff := cmp.Diff([]string{b.url}, requests()); diff != "" {
		t.Errorf("the page asks for more than itself (-want +got):\n%s", diff)
	}
}

func testLinks(ctx context.Context, t *testing.T) {
	e := entry(2, model.Improved, -9, 3)
	e.Edit.PullRequest, e.Edit.Pages = 42, append(e.Edit.Pages, "/a", "/b", "/c", "/d", "/e", "/f g")
	b := open(ctx, t, "", only(e))
	b.click(".answer .improved a")
	b.want(`shown(".edit dl a").map(a => a.href)`,
		"https://github.com/acme/docs/commit/"+e.Edit.Commits[0]+",https://github.com/acme/docs/pull/42,"+b.url+"#edit-"+e.Edit.ID)
	b.want(`[shown(".edit .live").length, one(".more summary").textContent]`, "8,and 4 more pages")
	b.click(".more summary")
	b.want(`[shown(".edit .live").length, shown(".edit .live").at(-1).href]`, "12,https://docs.example/f%20g")
}

func testOpeningAtAnEdit(ctx context.Context, t *testing.T) {
	s := sample(200)
	s.Series[model.BounceRate] = Series{Days: model.Days{Since: today - 200, Until: today - 1}}
	far, folded := "#edit-"+s.Edits[151].Edit.ID, "#edit-"+s.Edits[194].Edit.ID
	const opened = `["#" + one(":target").id, one(":target").open, inView(one(":target summary")), getComputedStyle(one(":target")).boxShadow != "none"]`
	b := open(ctx, t, far, s)
	b.want(opened, far+",true,true,true")
	b.want(`shown(":target .chart").length`, 1)

	b.set("verdict", "worsened")
	b.eval(fmt.Sprintf(`location.hash = %q`, folded))
	b.want(opened, folded+",true,true,true")
	b.want(`[one(":target").parentNode.className, shown(".notice").length]`, "fold,0")

	b.eval(`location.hash = "#edit-0000000000"`)
	b.want(`inView(one("#missing"))`, true)
}

func testFilters(ctx context.Context, t *testing.T) {
	s := sample(12)
	e := &s.Edits[3].Edit
	e.Skill, e.Subject, e.Pages, e.Commits = "docs-shortener", "Trim the Introductions", []string{"/api/auth"}, []string{"0123456789abcdef0123456789abcdef01234567"}
	s.Edits[4].Edit.Metric = model.ClickRate
	b := open(ctx, t, "", s, sample(0))
	const count = `shown(".edit").length`
	for _, test := range []struct {
		field, value string
		want         int
	}{
		{"q", "introductions TRIM", 1}, {"q", "https://docs.example/api/auth/?x=1", 1}, {"q", e.Commits[0], 1}, {"q", e.ID, 1}, {"q", "better", 0},
		{"verdict", "inconclusive", 2}, {"skill", "docs-title-rewriter", 11}, {"page", "/api/auth", 1}, {"metric", "click_rate", 1},
		{"since", "2026-04-24", 4}, {"until", "2026-04", 11},
	} {
		b.set(test.field, test.value)
		b.want(count+"//"+test.field+"="+test.value+"\n", test.want)
		b.click(".filtered button")
		b.want(count, 12)
	}

	b.click(".tallies .worsened")
	b.want(count, 2)
	b.eval(`one("[name=q]").focus()`)
	run(ctx, t, chromedp.KeyEvent("trim"))
	b.want(`[`+count+`, location.hash]`, "1,#site=1&q=trim&verdict=worsened")
	b.emulate(emulation.SetEmulatedMediaParams{Media: "print"})
	b.want(`shown("form, .notice").map(e => e.innerText.trim())`, "A filter is on. Edits shown: 1 of 12. Search: trim · Verdict: worsened")
	b.emulate(emulation.SetEmulatedMediaParams{})
}

func testPageHistory(ctx context.Context, t *testing.T) {
	s := only(entry(2, model.Improved, -9, 3), entry(40, model.Worsened, 8, 3), entry(41, model.NoChange, 0, 3))
	s.Edits[2].Edit.Pages = []string{"/elsewhere"}
	b := open(ctx, t, "#edit-"+s.Edits[0].Edit.ID, withHistory(s))
	b.click(":target tbody a")
	b.want(`[one(".history code").textContent, one(".history h4 a").href, inView(one(".history")), shown(".edit").length]`,
		"/guide/install,https://docs.example/guide/install,true,2")
	b.want(`[shown(".history line.is-edit").length, shown(".history line.is-change").length]`, "2,1")

	b.eval(`one(".history .chart").focus()`)
	run(ctx, t, chromedp.KeyEvent(kb.Home))
	for range 15 {
		run(ctx, t, chromedp.KeyEvent(kb.ArrowRight))
	}
	b.want(`one(".history .readout").textContent`, "2026-02-16 – 2026-02-22 · this page: 55% of 200 · other change: "+script)
	b.click(".history summary")
	b.want(`shown(".history .more p").length`, 3)
	b.click(`.history a[href="#edit-` + s.Edits[1].Edit.ID + `"]`)
	b.want(`location.hash`, "#edit-"+s.Edits[1].Edit.ID)
	b.want(`[one(":target").open, inView(one(":target summary"))]`, "true,true")
}

func testChartValues(ctx context.Context, t *testing.T) {
	e, waiting := entry(2, model.Improved, -9, 3), entry(0, model.Waiting, 0, 0)
	day := e.Evidence.Landing // 2026-04-25
	e.Edit.WindowDays, e.Evidence.Weeks = 14, []model.Week{rated(day-14, 200, 120), rated(day-7, 200, 125), rated(day+1, 200, 100), rated(day+8, 200, 108)}
	for i := range waiting.Evidence.Weeks {
		waiting.Evidence.Weeks[i].Untouched = model.Tally{}
	}
	b := open(ctx, t, "#edit-"+e.Edit.ID, only(e, waiting))
	const (
		readout = `one(":target .readout").textContent`
		legend  = `all(":target .key").map(key => key.textContent)`
		first   = "2026-04-11 – 2026-04-17 · edited pages: 60% of 200 · untouched pages: 50%"
		second  = "2026-04-18 – 2026-04-24 · edited pages: 62.5% of 200 · untouched pages: 50%"
		third   = "2026-04-26 – 2026-05-02 · edited pages: 50% of 200 · untouched pages: 50% · forecast without the edit: 61% (58% – 64%)"
	)
	b.want(legend, "edited pages,untouched pages,average after the edit,forecast without the edit,edit")
	b.want(`one(":target .forecast").textContent`, "Over the 14 days after the edit: 52%. Forecast without it: 61% (95% range 58% to 64%).")
	// The chart runs from 40% to 70%, so the range starts a fifth of the way down, and is as tall.
	b.want(`["y", "height"].map(name => one(":target rect.is-forecast").getAttribute(name))`, "20%,20%")

	var left, width, y float64
	if _, err := fmt.Sscan(b.eval(`(box => [box.left, box.width, box.top + 20].join(" "))(one(":target .chart").getBoundingClientRect())`), &left, &width, &y); err != nil {
		t.Fatal(err)
	}
	if _, err := chromedp.Call(ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: left + 0.1*width, Y: y}); err != nil {
		t.Fatal(err)
	}
	b.want(readout, first)
	for _, touch := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: left + 0.6*width, Y: y}}}, {Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		if _, err := chromedp.Call(ctx, input.DispatchTouchEvent, touch); err != nil {
			t.Fatal(err)
		}
	}
	b.want(readout, third)
	b.eval(`one(":target .chart").focus()`)
	run(ctx, t, chromedp.KeyEvent(kb.ArrowLeft))
	b.want(readout, second)
	b.want(`document.activeElement.ariaValueText`, second)

	b.eval(`location.hash = "#edit-` + waiting.Edit.ID + `"`)
	b.want(legend, "edited pages,edit")
}

func testFocusIsNeverHidden(ctx context.Context, t *testing.T) {
	s := sample(30)
	b := open(ctx, t, "#edit-"+s.Edits[15].Edit.ID, s)
	for i := 14; i > 4; i-- {
		run(ctx, t, chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
		b.want(`[document.activeElement.parentNode.id, inView(document.activeElement)]`, "edit-"+s.Edits[i].Edit.ID+",true")
	}
}
