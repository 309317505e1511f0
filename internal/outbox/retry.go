package outbox

import (
	"errors"
	"time"

	"afterword/internal/model"
	"afterword/notify"
)

const (
	// maxAttempts spans 65 hours of back-off, or more on a slower schedule.
	maxAttempts = 16
	maxBackOff  = 12 * time.Hour
)

// afterAttempt returns a follow-up as an attempt that ended in err leaves it.
func afterAttempt(f model.FollowUp, err error, now time.Time) model.FollowUp {
	f.Attempts++
	f.NextAttempt = time.Time{}
	if err == nil {
		f.State, f.Sent, f.Error = model.Sent, now, ""
		return f
	}
	f.Error = err.Error()
	failure, ok := errors.AsType[*notify.Failure](err)
	if !ok {
		failure = &notify.Failure{}
	}
	if failure.Permanent || f.Attempts >= maxAttempts {
		f.State = model.Failed
		return f
	}
	if wait := max(backOff(f.Attempts), failure.RetryAfter); wait > 0 {
		f.NextAttempt = now.Add(wait + time.Second - 1) // it is stored in whole seconds
	}
	return f
}

// backOff lets the very next pass retry a first failure; then it waits a minute, and doubles.
func backOff(attempts int) time.Duration {
	if attempts < 2 {
		return 0
	}
	return min(time.Minute<<(attempts-2), maxBackOff)
}
