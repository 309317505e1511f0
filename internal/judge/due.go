package judge

import "afterword/internal/model"

// TrafficDue returns the day by which a source should have had the traffic that an edit awaits:
// that of its first window which the traffic's last day does not complete.
func TrafficDue(landing, lastTraffic model.Day, settle int) model.Day {
	end := lastTraffic
	for _, days := range windows {
		if landing+model.Day(days) >= lastTraffic {
			end = landing + model.Day(days)
			break
		}
	}
	return end + 1 + model.Day(max(settle, 1))
}

// DaysRead returns how many days after its landing have a say in the verdict of an edit that
// is to be looked at next after so many: those of the last window that it has passed over.
func DaysRead(nextLook model.Day) model.Day {
	read := minAfter // a revert this early ends it at once
	for i, days := range windows[1:] {
		if model.Day(days) <= nextLook {
			read = windows[i]
		}
	}
	return model.Day(read)
}
