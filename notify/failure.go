package notify

import (
	"errors"
	"time"
)

// A Failure is the error of a failed attempt. Its text holds no secret.
type Failure struct {
	Reason string
	// Permanent is set where trying again cannot help until someone changes something.
	Permanent bool
	// RetryAfter is how long the destination asked to be left alone, or 0 if it did not say.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Reason }

func permanent(reason string) *Failure { return &Failure{Reason: reason, Permanent: true} }

// isPermanent reports whether err is a permanent failure.
func isPermanent(err error) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Permanent
}

// advise adds a hint, if one is known.
func (f *Failure) advise(hint string) {
	if hint != "" {
		f.Reason += "; " + hint
	}
}
