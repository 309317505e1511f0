package fault

import (
	"strings"
	"testing"
)

func TestAPanicBecomesAnErrorThatSaysWhere(t *testing.T) {
	err := func() (err error) {
		defer Recover(&err)
		panic("out of range")
	}()
	if err == nil || !strings.Contains(err.Error(), "out of range") || !strings.Contains(err.Error(), "fault_test.go") {
		t.Errorf("got %v", err)
	}
}
