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
