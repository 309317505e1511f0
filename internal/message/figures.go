package message

import (
	"math"

	"afterword/internal/model"
)

// maxDecimals is the most that a range's end needs to show which side of zero it is on.
const maxDecimals = 3

// A gain is an effect and its range as printed: rounded, and positive where things got better.
type gain struct {
	effect, low, high float64
	decimals          int
}

// roundGain rounds to whole points, or to tenths where whole points would hide the effect or its range.
func roundGain(effect, low, high float64, rate model.Metric) gain {
	effect, low, high = rate.Gain(effect, low, high)
	decimals, excludesZero := 0, low > 0 || high < 0
	if high-low < 2 || (excludesZero && math.Abs(effect) < 1) {
		decimals = 1
	}
	for excludesZero && round(effect, decimals) == 0 && decimals < maxDecimals {
		decimals++
	}
	return gain{round(effect, decimals), roundEnd(low, decimals), roundEnd(high, decimals), decimals}
}

// roundEnd rounds an end of a range, but never to zero: which side it is on is the verdict.
func roundEnd(x float64, decimals int) float64 {
	for ; decimals <= maxDecimals; decimals++ {
		if rounded := round(x, decimals); rounded != 0 || x == 0 {
			return rounded
		}
	}
	return math.Copysign(math.Pow10(-maxDecimals), x)
}

// roundChanges rounds both changes so that they differ by exactly the rounded effect.
// Where plain rounding would not, the one nearer to halfway goes the other way.
func roundChanges(m model.Measurement, decimals int) (edited, site float64) {
	effect := round(m.Effect, decimals)
	edited, site = round(m.EditedChange, decimals), round(m.SiteChange, decimals)
	editedMoved, siteMoved := round(site+effect, decimals), round(edited-effect, decimals)
	if math.Abs(editedMoved-m.EditedChange) < math.Abs(siteMoved-m.SiteChange) {
		return editedMoved, site
	}
	return edited, siteMoved
}

func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}
