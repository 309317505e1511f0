package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// Each test here fails if one protective term of the model is taken out.

// wavy adds a swing of the rate that changes sign every so many days.
func wavy(s shape, swing float64, days int32) shape {
	return func(day int32) (float64, float64) {
		visits, rate := s(day)
		return visits, rate + swing*float64((day+History)/days%2*2-1)
	}
}

// from moves a shape's rate after a day.
func from(day int32, move float64, s shape) shape {
	return func(d int32) (float64, float64) {
		visits, rate := s(d)
		if d > day {
			rate += move
		}
		return visits, rate
	}
}

func changed(list []Page, steps ...Step) []Page {
	for i := range list {
		list[i].Steps = steps
	}
	return list
}

func wantWider(t *testing.T, with, without Result, times float64) {
	t.Helper()
	if !(with.Error > times*without.Error) {
		t.Errorf("the error is %.4f against %.4f, want over %g times as much", with.Error, without.Error, times)
	}
}

func wantNothing(t *testing.T, r Result) {
	t.Helper()
	if !(r.P() >= Alpha) {
		t.Errorf("an effect of %.3f±%.3f stands out", r.Effect, r.Margin(Alpha))
	}
}

var even = level(100, 0.5)

func TestAPageThatSurprisedWillAgain(t *testing.T) {
	controls := pages(30, even, nil)
	wantWider(t, compare(t, pages(1, wavy(even, 0.06, 7), nil), controls), compare(t, pages(1, even, nil), controls), 2)
}

func TestPlacebosThatMissWidenTheRange(t *testing.T) {
	scattered := slices.Concat(pages(15, from(0, 0.04, even), nil), pages(15, from(0, -0.04, even), nil))
	wantWider(t, compare(t, pages(1, even, nil), scattered), compare(t, pages(1, even, nil), pages(30, even, nil)), 1.8)
}

func TestTheDriftIsTheSites(t *testing.T) {
	restless := slices.Concat(pages(15, wavy(even, 0.07, 28), nil), pages(15, wavy(even, -0.07, 28), nil))
	near(t, "a restless site's drift", math.Sqrt(analyze(t, pages(1, even, nil), restless).model.drift), 0.25, 0.12)
	near(t, "a still site's", math.Sqrt(analyze(t, pages(1, even, nil), pages(30, even, nil)).model.drift), 0.01, 0.01)
}

func TestClusteredVisitsAreNoisier(t *testing.T) {
	result := func(visits float64, times int32) Result {
		list := pages(31, level(visits, 0.5), rand.New(rand.NewPCG(1, 1)))
		for _, p := range list {
			for i, c := range p.Counts {
				p.Counts[i] = Count{c.Day, times * c.Visits, times * c.Bounces}
			}
		}
		return compare(t, list[:1], list[1:])
	}
	near(t, "the error, where each reader counts three times", result(6, 3).Error/result(6, 1).Error, 1, 0.1)
}

func TestABadSpellIsExpectedToFade(t *testing.T) {
	restless := slices.Concat(pages(15, wavy(even, 0.03, 28), nil), pages(15, wavy(even, -0.03, 28), nil))
	spell := from(0, -0.06, from(-14, 0.06, even))
	if r := compare(t, pages(1, spell, nil), restless); r.Effect < -0.045 {
		t.Errorf("of a recovery by 6 points, %.3f is put down to the edit", r.Effect)
	}
}

func TestASiteMoveOfAnotherKind(t *testing.T) {
	scaled := func(rate, bounces, others float64) shape {
		return jump(200, rate, 200, 1-(1-rate*bounces)*others)
	}
	for name, by := range map[string][2]float64{"more bounces": {1.4, 1}, "fewer bounces": {0.75, 1}, "fewer other visits": {1, 0.7}} {
		t.Run(name, func(t *testing.T) {
			wantNothing(t, compare(t, pages(6, scaled(0.6, by[0], by[1]), nil), pages(30, scaled(0.3, by[0], by[1]), nil)))
			wantNothing(t, compare(t, pages(6, scaled(0.25, by[0], by[1]), nil), pages(30, scaled(0.55, by[0], by[1]), nil)))
		})
	}
}

func TestControlsOfManyLevelsShowWhatKindOfMoveItWas(t *testing.T) {
	var controls []Page
	for rate := 0.2; rate < 0.7; rate += 0.01 {
		controls = append(controls, pages(1, jump(500, rate, 500, 1.3*rate), nil)...)
	}
	r := compare(t, pages(6, jump(500, 0.65, 500, 1.3*0.65-0.07), nil), controls)
	if near(t, "the effect", r.Effect, -0.07, 0.01); r.P() > 0.001 {
		t.Errorf("its range is ±%.3f", r.Margin(Alpha))
	}
}

func TestAWholeSectionMayMoveAsOne(t *testing.T) {
	result := func(move float64) Result {
		var controls []Page
		for section := range 8 {
			for _, p := range pages(10, from(0, move*float64(section%2*2-1), even), nil) {
				p.Section = strconv.Itoa(section)
				controls = append(controls, p)
			}
		}
		return compare(t, pages(40, from(0, -move, even), nil), controls)
	}
	wantNothing(t, result(0.01))
	if r := result(0.01); r.Freedom > 30 {
		t.Errorf("eight sections give %.0f degrees of freedom", r.Freedom)
	}
}

func TestAQuietSitesSmallMoveIsShrunk(t *testing.T) {
	study := Study{Window: 14, Edited: pages(6, even, nil), Controls: pages(5, from(0, 0.02, level(10, 0.5)), rand.New(rand.NewPCG(1, 1)))}
	result := func() Result {
		a, err := Analyze(t.Context(), study)
		if err != nil {
			t.Fatal(err)
		}
		r, err := a.Result(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	shrunk := result()
	study.FewControls = true
	if whole := result(); math.Abs(shrunk.Effect) > math.Abs(whole.Effect)/2 {
		t.Errorf("the effect is %.4f, against %.4f with the controls at face value", shrunk.Effect, whole.Effect)
	}
}

// idleControls have each had a change that did nothing.
func idleControls() []Page {
	list := pages(60, even, nil)
	for i := range list {
		list[i].Steps = []Step{{Day: int32(-20 - 2*i)}}
	}
	return list
}

func TestAHugeNeighbourTakesTheCredit(t *testing.T) {
	quiet := level(12, 0.5)
	r := compare(t, changed(pages(1, from(2, -0.25, quiet), nil), Step{Day: 2}), idleControls())
	wantNothing(t, r)
}

func TestOnePageMayDepartFromItsChange(t *testing.T) {
	controls := slices.Concat(idleControls(), changed(pages(20, even, nil), Step{Day: 4}))
	wantNothing(t, compare(t, changed(pages(1, from(4, -0.25, level(40, 0.5)), nil), Step{Day: 4}), controls))
}

func TestThePagesOfAChangeDifferALittle(t *testing.T) {
	busy := func() []Page { return pages(1, level(1000, 0.5), nil) }
	shared := slices.Concat(pages(20, even, nil), changed(pages(20, even, nil), Step{Day: 0}))
	wantWider(t, compare(t, changed(busy(), Step{Day: 0}), shared), compare(t, busy(), shared), 2)
}

func TestAnIdleSitesNeighbourMayStillDoSomething(t *testing.T) {
	a := analyze(t, pages(1, even, nil), idleControls())
	for _, c := range a.model.changes {
		if deviation := math.Sqrt(c.variance); deviation < 0.05 || deviation > 0.15 {
			t.Fatalf("a step's prior deviation is %.3f", deviation)
		}
	}
	sameDay := compare(t, changed(pages(1, from(0, -0.06, even), nil), Step{Day: 0}), idleControls())
	if sameDay.Error < 0.07 {
		t.Errorf("a change on the same day leaves an error of only %.3f", sameDay.Error)
	}
}

func TestACampaignOverTheControlsIsNotTheSites(t *testing.T) {
	controls := pages(5, level(10, 0.5), nil)
	for i := range int32(56) {
		controls = append(controls, changed(pages(1, from(i%14-7, -0.04, level(25, 0.6)), nil), Step{Day: i%14 - 7, Author: "skill"})...)
	}
	a := analyze(t, pages(6, even, nil), controls)
	near(t, "the mean of the campaign's steps", a.model.changes[0].author.mean, -0.12, 0.06)
}

func TestChangesWithNoTermStillMoveTogether(t *testing.T) {
	c := &change{pages: 9, variance: 0.04}
	folded := shock{change: c}.pageVariance()
	c.term = 1
	shared := shock{change: c}.pageVariance()
	near(t, "the variance of the pages' mean step", folded/9, c.variance+shared/9, 1e-12)
}

func TestOldWeeksSayLessThanNew(t *testing.T) {
	s := &series{memory: driftMemory, walk: levelWalk, levelVariance: 1}
	for week := range 200 {
		s.addPoint(week, 1, 0, 0.01)
	}
	var f filter
	f.reset(s)
	f.forward(s, 0.01)
	if early, late := f.stages[99].level, f.stages[199].level; late < 0.9*early {
		t.Errorf("the level stops learning: its gain falls from %.4f to %.4f", early, late)
	}
}

func TestConfidence(t *testing.T) {
	// By numerical integration of the posterior, for a reading of 0.3±0.1.
	var right, all float64
	r := reading{0.3, 0.01}
	for _, c := range typicalSteps[1:] {
		for truth := -4.9995; truth < 5; truth += 0.001 {
			density := 0.001 * c.share * math.Exp(logNormal(truth, square(c.deviation))+logNormal(r.value-truth, r.variance))
			if all += density; truth > 0 {
				right += density
			}
		}
	}
	all += typicalSteps[0].share * math.Exp(logNormal(r.value, r.variance))
	near(t, "the chance of the same sign", typicalSteps.sameSign(r), right/all, 1e-5)
}

func TestThePriorOfStepsIsTheSites(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	readings := make([]reading, 3000)
	for i := range readings {
		truth := 0.0
		if i%5 == 0 {
			truth = typicalSteps[1].deviation * rng.NormFloat64()
		}
		readings[i] = reading{truth + 0.06*rng.NormFloat64(), square(0.06)}
	}
	near(t, "the share that did nothing", typicalSteps.fitted(readings)[0].share, 0.8, 0.03)
}

func TestDaysDifferMoreThanCoinsDo(t *testing.T) {
	rows := newPanel(Metric{}, nil, pages(30, wavy(level(5000, 0.5), 0.04, 1), nil), 0, History, 14).controls
	for _, r := range rows {
		r.level = 0.5
	}
	_, daily := fitDailyNoise(rows)
	near(t, "the daily variance", daily, square(0.08/0.25)/2, 0.005) // half that of neighbouring days' difference
}

func TestTheErrorHasHeavierTailsThanANormal(t *testing.T) {
	r := compare(t, pages(1, even, nil), pages(30, even, nil))
	near(t, "the margin, in standard errors", r.Margin(Alpha)/r.Error, 2.01, 0.015)
}

func TestATrendIsNotReadFromHowFarALevelIsFromOthers(t *testing.T) {
	quiet := func(s shape, n int) []Page {
		list := pages(n, s, nil)
		for i := range list {
			list[i].From, list[i].Counts = -42, Between(list[i].Counts, -42, 14)
		}
		return list
	}
	sliding := func(day int32) (float64, float64) { return 50, 0.5 - 0.02*float64(day+42)/7 }
	near(t, "the weekly trend", compare(t, quiet(sliding, 12), quiet(level(50, 0.5), 30)).Trend.Weekly, -0.02, 0.002)
}

func TestTheLimitOnAPagesShareFollowsTheControls(t *testing.T) {
	grown := slices.Concat(pages(1, jump(100, 0.5, 160, 0.5), nil), pages(2, even, nil))
	wandering := slices.Concat(pages(15, jump(100, 0.5, 125, 0.5), nil), pages(15, jump(100, 0.5, 75, 0.5), nil))
	if !analyze(t, grown, pages(30, even, nil)).Pages[0].Displaced || analyze(t, grown, wandering).Pages[0].Displaced {
		t.Error("three fifths more visits are another audience on a steady site, and only there")
	}
}

func TestACrowdOnMostPagesIsOnThemAll(t *testing.T) {
	controls := pages(30, even, nil)
	surged := slices.Concat(pages(4, jump(100, 0.5, 200, 0.75), nil), pages(2, jump(100, 0.5, 140, 0.64), nil))
	if got := analyze(t, surged, controls).Pages[5]; !got.Displaced {
		t.Errorf("the last page is kept: %+v", got)
	}
	week := func(visits float64) shape {
		return func(day int32) (float64, float64) {
			if day > 7 {
				return visits, (visits - 50) / visits
			}
			return 100, 0.5
		}
	}
	near(t, "the effect of a crowded week", compare(t, slices.Concat(pages(4, week(180), nil), pages(2, week(150), nil)), controls).Effect, 0, 0.003)
}

func TestOneQuietPagesCollapseDoesNotSpoilAWideEdit(t *testing.T) {
	broken := pages(1, jump(10, 0.6, 10, 0), nil)
	controls := pages(30, level(20, 0.5), rand.New(rand.NewPCG(1, 1)))
	if compare(t, broken, controls).Collapse == nil || compare(t, slices.Concat(pages(200, even, nil), broken), controls).Collapse != nil {
		t.Error("a collapse counts where it moves the effect, and only there")
	}
}

// unlikePages returns busy pages with rates from 15% to 85%, each of which moves to a new rate after a day.
func unlikePages(n int, day int32, moved func(rate float64) float64) (list []Page) {
	for i := range n {
		rate := 0.15 + 0.7*float64(i)/float64(n-1)
		list = append(list, pages(1, from(day, moved(rate)-rate, level(1000, rate)), nil)...)
	}
	return list
}

// waysToFall are two ways in which unlike pages can all fall by about 5 points. Nobody knows which is the rule.
var waysToFall = map[string]func(rate float64) float64{
	"in points": func(rate float64) float64 { return rate - 0.05 },
	"in odds":   func(rate float64) float64 { return 1 / (1 + (1/rate-1)*math.Exp(0.24)) },
}

func TestHowPagesDifferDoesNotSayWhoseAStepWas(t *testing.T) {
	for name, fall := range waysToFall {
		t.Run(name, func(t *testing.T) {
			controls := pages(60, level(1000, 0.5), nil)
			wantNothing(t, compare(t, changed(unlikePages(150, 1, fall), Step{Day: 1}), controls))
			near(t, "the same fall, with no rival", compare(t, unlikePages(150, 0, fall), controls).Effect, -0.05, 0.003)
		})
	}
}

// weekly multiplies a shape's visits, and moves its rate, on the two days after the landing and likewise in every week.
func weekly(s shape, times, move float64) shape {
	return func(day int32) (float64, float64) {
		visits, rate := s(day)
		if (day+History+6)%7 < 2 {
			return times * visits, rate + move
		}
		return visits, rate
	}
}

func TestAnEditIsNotJudgedByAWeekend(t *testing.T) {
	busy, monday := level(1000, 0.5), Step{Day: 3}
	for name, c := range map[string]struct {
		kind             Kind
		edited, controls shape
	}{
		"the site's":                       {BounceRate, weekly(busy, 1, 0.07), weekly(busy, 1, 0.07)},
		"the pages' own":                   {BounceRate, weekly(busy, 1, 0.07), busy},
		"the pages' own, of visits":        {Counts, weekly(busy, 0.7, 0), busy},
		"nor by the site's jump on Monday": {BounceRate, from(3, 0.07, busy), from(3, 0.07, busy)},
	} {
		t.Run(name, func(t *testing.T) {
			r := measure(t, c.kind, changed(pages(30, c.edited, nil), monday), pages(60, c.controls, nil))
			near(t, "the effect", r.Effect, 0, r.Error)
		})
	}
}

func TestQuietPagesLoseNoReadersByBeingCountedForADay(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	quiet := func(n int) []Page {
		list := pages(n, func(int32) (float64, float64) { return distuv.Poisson{Lambda: 2, Src: rng}.Rand(), 0 }, nil)
		for i := range list {
			list[i].Counts = slices.DeleteFunc(list[i].Counts, func(c Count) bool { return c.Visits == 0 })
		}
		return list
	}
	near(t, "the effect", measure(t, Counts, changed(quiet(1000), Step{Day: 2}), quiet(160)).Effect, 0, 0.06)
}

func TestAWiderChangeMayHaveWorkedOnTheEditedPagesAlone(t *testing.T) {
	judged := func(day, fell int32) Result {
		busy, step := level(1000, 0.5), Step{Day: day}
		controls := append(changed(pages(30, busy, nil), step), pages(30, busy, nil)...)
		return compare(t, changed(pages(10, from(fell, -0.07, busy), nil), step), controls)
	}
	near(t, "the effect, where the days show whose it was", judged(3, 3).Effect, 0, 0.01)
	if r := judged(1, 1); r.Confidence >= 0.8 {
		t.Errorf("where no day shows it, the edit has a confidence of %.2f", r.Confidence)
	}
	if r := judged(8, 0); r.Confidence < 0.9 {
		t.Errorf("a real effect, a week before it, has a confidence of %.2f", r.Confidence)
	}
}

// published returns pages as if they were first published on a day.
func published(list []Page, day int32) []Page {
	for i, p := range list {
		list[i].From, list[i].New, list[i].Counts = day, true, Between(p.Counts, day+1, p.Through)
	}
	return list
}

// fading returns a distance that is whole up to a day, and then halves every two weeks.
func fading(day, since int32) float64 { return math.Exp2(-float64(max(day-since, 0)) / 14) }

func TestPagesThatAreStillSettlingWinNothing(t *testing.T) {
	controls := append(pages(40, level(1000, 0.5), nil), published(pages(20, level(1000, 0.5), nil), -70)...) // new, and settled at once
	calming := func(day int32) (float64, float64) { return 1000, 0.5 + 0.1*fading(day, -21) }
	if r := compare(t, published(pages(30, calming, nil), -21), controls); !r.AlreadyMoving() {
		wantNothing(t, r)
	}
	growing := func(since int32) []Page {
		return pages(30, func(day int32) (float64, float64) { return math.Round(1000 * math.Exp(-0.7*fading(day, since))), 0 }, nil)
	}
	wantNothing(t, measure(t, Counts, published(growing(-28), -28), controls))
	wantNothing(t, measure(t, Counts, changed(growing(-15), Step{Day: -15}), controls))
}

func TestAChangeThatSearchIsStillFindingIsNotTheEdits(t *testing.T) {
	rising := func(day int32) (float64, float64) { return 2000, 0.1 + 0.03*(1-fading(day, -15)) }
	study := Study{Metric: Metric{Kind: OtherRate, Lag: 7}, Window: 14, Edited: changed(pages(30, rising, nil), Step{Day: -15}), Controls: pages(60, level(2000, 0.1), nil)}
	wantNothing(t, resultOf(t, study))

	got := scoreOf(t, Counts, func(edit Step) []Page {
		earlier := Step{Day: edit.Day - 14, Edit: "earlier" + edit.Edit}
		growing := func(day int32) (float64, float64) { return math.Round(1000 * (1.5 - 0.5*fading(day, earlier.Day))), 0 }
		return changed(pages(2, growing, nil), earlier, edit)
	})
	near(t, "a skill's mean", got.Effect, 0, 2*math.Sqrt(got.Variance))
}

func TestADeeperHolidayIsNoLossOfReaders(t *testing.T) {
	holidays := func(kept float64) shape {
		return func(day int32) (float64, float64) {
			if day > 0 || -56 <= day && day < -42 {
				return 1000 * kept, 0
			}
			return 1000, 0
		}
	}
	near(t, "the effect", measure(t, Counts, pages(20, holidays(0.5), nil), pages(60, holidays(0.6), nil)).Effect, 0, 0.03)
}

func TestAGradualChangeInCountingIsNoEffect(t *testing.T) {
	scaled := func(rate float64) shape {
		return func(day int32) (float64, float64) { return 5000, rate * (1 - 0.15*min(max(float64(day+14)/28, 0), 1)) }
	}
	var controls []Page
	for i := range 60 {
		controls = append(controls, pages(1, scaled(0.2+0.01*float64(i)), nil)...)
	}
	near(t, "the effect", compare(t, pages(20, scaled(0.85), nil), controls).Effect, 0, 0.004)
}
