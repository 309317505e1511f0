package message

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

var (
	printedChanges = regexp.MustCompile(`pages (fell|rose|held) ([\d.]*).*, (against|while it fell|while it rose|while it held|as it did) ([\d.]*)`)
	printedVerdict = regexp.MustCompile(`: ([\d.]+) points? (better|worse) \(95% range ([\d.]+) to ([\d.]+),`)
)

// printed reads a number of the message, where saying nothing means 0.
func printed(s string) float64 {
	n, _ := strconv.ParseFloat(s, 64)
	return n
}

// The figures are read back from the words, as someone with a pencil would check them.
func TestPrintedFiguresAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	signs := map[string]float64{"fell": -1, "rose": 1, "while it fell": -1, "while it rose": 1, "better": -1, "worse": 1}
	for range 3000 {
		size := math.Pow(10, 3*random.Float64()-1.5)                                              // 0.03 to 30 points
		site, margin := 5*random.NormFloat64(), size*(0.99999-0.99*math.Pow(random.Float64(), 4)) // often barely a verdict
		outcome, effect := model.Improved, -size
		if random.IntN(2) == 0 {
			outcome, effect = model.Worsened, size
		}
		m := model.Measurement{EditedChange: site + effect, SiteChange: site, Effect: effect, Low: effect - margin, High: effect + margin}
		words := Text(newstest.Win(func(e *model.Edit) { e.Outcome, e.Measurement = outcome, &m }))
		changes, verdict := printedChanges.FindStringSubmatch(words), printedVerdict.FindStringSubmatch(words)
		if changes == nil || verdict == nil {
			t.Fatalf("cannot read %q", words)
		}
		signs["against"] = signs[changes[1]]
		gotEdited, gotSite := signs[changes[1]]*printed(changes[2]), signs[changes[3]]*printed(changes[4])
		gotSize, least, most := printed(verdict[1]), printed(verdict[3]), printed(verdict[4])
		gotEffect := signs[verdict[2]] * gotSize
		switch {
		case math.Abs(gotEdited-gotSite-gotEffect) > 1e-9:
			t.Errorf("the figures do not add up: %s", words)
		case gotEffect*effect <= 0 || least <= 0 || least > gotSize || gotSize > most:
			t.Errorf("the range contradicts the verdict: %s", words)
		case math.Abs(gotEffect-effect) > 0.5 || math.Abs(gotSite-site) > 0.76 || math.Abs(gotEdited-site-effect) > 0.76:
			t.Errorf("the figures stray from %v and %v: %s", site+effect, site, words)
		}
	}
}

func TestRoundGain(t *testing.T) {
	for _, c := range []struct {
		name              string
		effect, low, high float64
		want              gain
	}{
		{"whole points", -7, -10.2, -3.8, gain{7, 4, 10, 0}},
		{"an end near zero", -5, -9.7, -0.32, gain{5, 0.3, 10, 0}},
		{"an end nearer than can be shown", -5, -10, -1e-9, gain{5, 0.001, 10, 0}},
		{"a narrow range", -7.04, -7.41, -6.67, gain{7, 6.7, 7.4, 1}},
		{"a range that just crosses zero", -2, -4.1, 0.04, gain{2, -0.04, 4, 0}},
	} {
		if got := roundGain(c.effect, c.low, c.high, model.Metric{}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
