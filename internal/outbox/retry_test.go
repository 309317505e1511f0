package outbox

import (
	"slices"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/notify"
)

func TestNotYetBacksOffUntilItFails(t *testing.T) {
	now, f := time.Unix(1e9, 0), model.FollowUp{State: model.Pending}
	var minutes []int
	for range 100 {
		if f = afterAttempt(f, &notify.Failure{Reason: "HTTP 503"}, now); f.State != model.Pending {
			break
		}
		minutes = append(minutes, int(max(f.NextAttempt.Sub(now), 0)/time.Minute))
	}
	want := []int{0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 720, 720, 720, 720}
	if !slices.Equal(minutes, want) || f.State != model.Failed || f.Attempts != 16 || f.Error != "HTTP 503" {
		t.Errorf("it waited %v minutes, and ended as %+v", minutes, f)
	}
}
