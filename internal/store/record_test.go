package store

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"afterword/internal/model"
)

// full returns a value in which no field is zero, so that one which a record forgets is missed.
func full[T any]() (value T) {
	n := 0
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		n++
		switch {
		case v.Type() == reflect.TypeFor[time.Time]():
			v.Set(reflect.ValueOf(time.Unix(int64(n), 0).UTC()))
		case v.Type() == reflect.TypeFor[model.Outcome]():
			v.SetString(string(model.Improved))
		case v.Type() == reflect.TypeFor[[]model.Verdict](): // which would go on for ever
			v.Set(reflect.ValueOf([]model.Verdict{{Outcome: model.Waiting}}))
		case v.Kind() == reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case v.Kind() == reflect.String:
			v.SetString(strings.Repeat("x", n))
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		default:
			v.Set(reflect.ValueOf(n).Convert(v.Type()))
		}
	}
	fill(reflect.ValueOf(&value).Elem())
	return value
}

func roundTrip[R record[T], T any](t *testing.T, store func(T) R) {
	t.Helper()
	want := full[T]()
	text, err := asJSON{store(want)}.Value()
	if err != nil {
		t.Fatal(err)
	}
	var got T
	if err := scan[R](&got).Scan(text); err != nil {
		t.Fatal(err)
	}
	// A follow-up has no yardstick, and tells of a proposal only that it expired.
	fate := cmpopts.IgnoreFields(model.Proposal{}, "Patch", "Sought", "Landed", "Reverted", "State")
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(model.Score{}, "Others"), fate); diff != "" {
		t.Errorf("a %T does not come back whole:\n%s", want, diff)
	}
}

func TestRecordsKeepEveryField(t *testing.T) {
	roundTrip(t, newCommitRecord)
	roundTrip(t, newEditRecord)
	roundTrip(t, newEvidenceRecord)
	roundTrip(t, newEstimatesRecord)
	roundTrip(t, newNewsRecord)
}

func TestRemovalsAreKeptAndReadFromFormat1(t *testing.T) {
	want := full[model.Removal]()
	if diff := cmp.Diff(want, newRemovalRecord(want).value()); diff != "" {
		t.Error(diff)
	}
	var p Progress
	err := scan[progressRecord](&p).Scan(`{"erased": [{"hash": "abc", "time": "2026-04-06T00:00:00Z", "changes": [
		{"path": "a.md", "arrived": "2026-04-01T00:00:00Z", "diff": {"material": true}},
		{"path": "a.md", "arrived": "2026-04-06T00:00:00Z", "diff": {"material": true}, "reverts": "abc"}]}]}`)
	pushed := time.Date(2026, time.April, 6, 0, 0, 0, 0, time.UTC)
	change := model.Change{Path: "a.md", Arrived: pushed.AddDate(0, 0, -5), Diff: model.Diff{Material: true}}
	if diff := cmp.Diff([]model.Removal{{Commit: "abc", Change: change, LastSeen: pushed, Noticed: pushed, Undone: true}}, p.Removals); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNewerFormsAreRefused(t *testing.T) {
	for _, err := range []error{scan[editRecord](new(model.Edit)).Scan(`{"v": 99}`), knownEncoding{}.Scan(int64(99))} {
		if err == nil || !strings.Contains(err.Error(), "upgrade afterword") {
			t.Errorf("got %v", err)
		}
	}
}
