package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"

	fastjson "github.com/segmentio/encoding/json"
)

// What is only ever read whole is kept as JSON, in the form of a record type of this package.
// The records are apart from package model so that a change there cannot alter what old
// databases mean. A field may be added to one freely. Any other change needs a new
// recordVersion, and code in the record's value method that reads the older ones.

// recordVersion is the version of the records that are written. Those of format 1 name none.
const recordVersion = 2

// A header starts every record.
type header struct {
	Version int `json:"v"`
}

var current = header{recordVersion}

func (h header) check() error {
	if h.Version > recordVersion {
		return fmt.Errorf("a newer afterword wrote it (record version %d; this one reads up to %d), so upgrade afterword", h.Version, recordVersion)
	}
	return nil
}

// A record is the stored form of a T.
type record[T any] interface {
	check() error
	value() T
}

// asJSON writes a record to a text column.
type asJSON struct{ record any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.record)
	return string(text), err
}

// fromJSON reads a text column that holds an R into the T that it stands for.
type fromJSON[R record[T], T any] struct{ into *T }

func scan[R record[T], T any](into *T) fromJSON[R, T] { return fromJSON[R, T]{into} }

func (j fromJSON[R, T]) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("want JSON text, got %T", src)
	}
	var r R
	if err := fastjson.Unmarshal([]byte(text), &r); err != nil { // decoding is most of the time that a question takes
		return err
	}
	*j.into = r.value()
	return r.check()
}

// decoded gives the fields of a row that is one record.
func decoded[R record[T], T any](item *T) []any { return []any{scan[R](item)} }

// convert returns each item in another form, or nil if there are none.
func convert[From, To any](items []From, to func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = to(item)
	}
	return converted
}
