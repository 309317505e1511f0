package judge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"afterword/internal/model"
	"afterword/internal/parallel"
)

// A Calibration is how the method fares on a site's own history.
type Calibration struct {
	Metric     model.Metric `json:"-"`
	MetricName string       `json:"metric"`
	Unit       string       `json:"unit"`
	From       model.Day    `json:"from"` // the days that the placebo edits landed among
	Through    model.Day    `json:"through"`
	Placebos   int          `json:"placebos"` // edits that changed nothing
	Judged     int          `json:"judged"`
	False      int          `json:"false"`      // judged improved or worsened
	FalseRate  float64      `json:"false_rate"` // in percent of those judged; 5 is promised
	Sizes      []Reach      `json:"sizes"`
}

// A Reach is what a site can see of edits with so many pages.
type Reach struct {
	Pages    int `json:"pages"`
	Placebos int `json:"placebos"`
	Judged   int `json:"judged"`
	// The rest describe the judged edits, and are 0 if there are none.
	SmallestEffect float64 `json:"smallest_effect,omitempty"` // in the metric's unit: a typical edit of this effect is found four times in five
	Found          float64 `json:"found,omitempty"`           // the percentage in which that effect was found, once planted
	WaitDays       int     `json:"wait_days,omitempty"`       // from landing to verdict, typically

	Reason model.Reason `json:"reason,omitempty"` // the commonest refusal
}

// maxTrials is the most placebo edits that Calibrate makes.
const maxTrials = 100_000

var editSizes = []int{1, 3, 10}

// CheckTrials reports whether Calibrate can judge so many placebo edits.
func CheckTrials(trials int) error {
	if trials < len(editSizes) || trials > maxTrials {
		return fmt.Errorf("the number of trials must be from %d to %d, not %d", len(editSizes), maxTrials, trials)
	}
	return nil
}

// Calibrate judges about so many placebo edits, then the same edits with an
// effect planted, by the code that judges real ones. Equal input gives an equal result.
func (s *Site) Calibrate(ctx context.Context, trials int) (Calibration, error) {
	if err := CheckTrials(trials); err != nil {
		return Calibration{}, err
	}
	c := Calibration{Metric: s.settings.Metric, MetricName: s.settings.Metric.String(), Unit: s.settings.Metric.Unit()}
	var err error
	if c.From, c.Through, err = s.landings(); err != nil {
		return Calibration{}, err
	}
	for _, pages := range editSizes {
		placebos := make([]placebo, trials/len(editSizes))
		err := parallel.Each(ctx, len(placebos), func(i int) error {
			rng := rand.New(rand.NewPCG(uint64(pages), uint64(i)))
			placebos[i] = s.newPlacebo(rng, c.From+model.Day(rng.IntN(int(c.Through-c.From)+1)), pages, i%2 == 1)
			return placebos[i].judge(ctx, 0)
		})
		if err != nil {
			return Calibration{}, err
		}
		reach := Reach{Pages: pages, Placebos: len(placebos), Reason: commonestRefusal(placebos)}
		placebos = slices.DeleteFunc(placebos, func(e placebo) bool { return !e.verdict.Outcome.Measured() })
		if err := s.reach(ctx, &reach, placebos); err != nil {
			return Calibration{}, err
		}
		c.Sizes, c.Placebos, c.Judged = append(c.Sizes, reach), c.Placebos+reach.Placebos, c.Judged+reach.Judged
		c.False += len(placebos) - count(placebos, model.NoChange)
	}
	c.FalseRate = points(float64(c.False) / float64(max(c.Judged, 1)))
	return c, nil
}

// landings returns the days that have a baseline before them and a window after.
// Where the traffic is long enough, those are the full history and the longest window.
func (s *Site) landings() (from, through model.Day, err error) {
	settle, days := max(s.settings.Settle, 1), 0
	if len(s.days) > 0 {
		from, through = s.days[0].day+minHistory, min(s.days[len(s.days)-1].day-1, s.today-1-model.Day(settle))-model.Day(windows[0])
		days = int(s.days[len(s.days)-1].day-s.days[0].day) + 1
	}
	if days == 0 || from > through {
		return 0, 0, fmt.Errorf("calibrating needs %d days of traffic, and the site has %d", minHistory+1+windows[0]+settle, days)
	}
	const choice = 28 // days to land on, at the least
	through = max(through-model.Day(Lookahead-windows[0]), min(from+choice, through))
	return min(from+Lookback-minHistory, max(through-choice, from)), through, nil
}

// reach fills in what the judged placebos say about the smallest effect, and checks it by planting it.
func (s *Site) reach(ctx context.Context, r *Reach, judged []placebo) error {
	if r.Judged = len(judged); r.Judged == 0 {
		return nil
	}
	r.SmallestEffect = s.smallestEffect(judged)
	r.WaitDays = median(judged, func(v model.Verdict) int { return v.WindowDays }) + 1 + max(s.settings.Settle, 1)
	gain, planted := -r.SmallestEffect, slices.Clone(judged)
	if s.settings.Metric.HigherIsBetter {
		gain = -gain
	}
	err := parallel.Each(ctx, len(planted), func(i int) error { return planted[i].judge(ctx, gain) })
	r.Found = points(float64(count(planted, model.Improved)) / float64(r.Judged))
	return err
}

// fourInFive is the effect that is found four times in five, in margins: (1.96 + 0.84) / 1.96.
const fourInFive = 1.43

// smallestEffect returns the effect that a typical one of some placebos would show four times in five, rounded up.
func (s *Site) smallestEffect(judged []placebo) float64 {
	if s.settings.Metric.Count {
		ratio := median(judged, func(v model.Verdict) float64 { return (100 + v.High) / max(100+v.Effect, 1) })
		return math.Ceil(points(math.Pow(ratio, fourInFive) - 1))
	}
	effect, steps := fourInFive*median(judged, func(v model.Verdict) float64 { return v.High - v.Effect }), 2.0 // to a point
	if s.settings.Metric != model.BounceRate && effect < 2 {
		steps = 100
	}
	return math.Ceil(steps*effect) / steps
}

func median[T cmp.Ordered](placebos []placebo, of func(model.Verdict) T) T {
	values := make([]T, len(placebos))
	for i, e := range placebos {
		values[i] = of(e.verdict)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func count(placebos []placebo, o model.Outcome) (n int) {
	for _, e := range placebos {
		if e.verdict.Outcome == o {
			n++
		}
	}
	return n
}

func commonestRefusal(placebos []placebo) (commonest model.Reason) {
	counts := map[model.Reason]int{}
	for _, e := range placebos {
		if r := e.verdict.Reason; r != "" {
			if counts[r]++; counts[r] > counts[commonest] {
				commonest = r
			}
		}
	}
	return commonest
}
