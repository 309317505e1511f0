package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"afterword/internal/model"
)

// varints is the only encoding of a day's counts so far. See pack.
const varints = 1

// Traffic returns one of a site's series, each day's counts in order of page.
// It has the days in a range, and the nearest stored day on either side.
func (q Queries) Traffic(ctx context.Context, site, series string, wanted model.Days) (t model.Traffic, err error) {
	const days = ` FROM traffic_days WHERE site = $1 AND series = $2`
	// Days first: pages are only ever added, so the later list names every page of these days.
	t.Days, err = list(ctx, q, func(d *model.TrafficDay) []any { return []any{&d.Day, knownEncoding{}, (*packedCounts)(&d.Counts)} },
		`SELECT day, encoding, counts`+days+`
			AND day >= COALESCE((SELECT MAX(day)`+days+` AND day < $3), $3)
			AND day <= COALESCE((SELECT MIN(day)`+days+` AND day > $4), $4)
		ORDER BY day`, site, series, int(wanted.Since), int(cmp.Or(wanted.Until, math.MaxInt32)))
	if err != nil {
		return t, err
	}
	t.Pages, err = list(ctx, q, plain[string],
		`SELECT path FROM traffic_pages WHERE site = $1 AND series = $2 ORDER BY number`, site, series)
	return t, err
}

// SaveTraffic brings one of a site's series up to date.
func (q Queries) SaveTraffic(ctx context.Context, site string, u TrafficUpdate) error {
	err := execEach(ctx, q, `INSERT INTO traffic_pages (site, series, number, path) VALUES ($1, $2, $3, $4)`, u.Pages[u.Known:],
		func(i int, path string) []any { return []any{site, u.Series, u.Known + i, path} })
	if err != nil || len(u.Days) == 0 {
		return err
	}
	err = execEach(ctx, q, `
		INSERT INTO traffic_days (site, series, day, encoding, counts) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (site, series, day) DO UPDATE SET encoding = $4, counts = $5`, u.Days,
		func(_ int, d model.TrafficDay) []any {
			return []any{site, u.Series, int(d.Day), varints, pack(d.Counts)}
		})
	if err != nil {
		return err
	}
	_, err = q.exec(ctx, `DELETE FROM traffic_days WHERE site = $1 AND series = $2 AND day >= $3 AND LENGTH(counts) = 0`, site, u.Series, int(u.Days[0].Day))
	return err
}

// knownEncoding scans a day's encoding, and fails on one that packedCounts would misread.
type knownEncoding struct{}

func (knownEncoding) Scan(src any) error {
	if src != int64(varints) {
		return fmt.Errorf("a newer afterword wrote it (traffic encoding %v), so upgrade afterword", src)
	}
	return nil
}

// pack writes a day's counts as one value, since a row a count would make
// storing and loading a large site's traffic the slowest part of a pass.
func pack(counts []model.Count) []byte {
	packed := make([]byte, 0, 4*len(counts))
	var page int32
	for _, c := range counts {
		for _, n := range [...]int32{c.Page - page, c.Visits, c.Bounces} {
			packed = binary.AppendUvarint(packed, uint64(n))
		}
		page = c.Page
	}
	return packed
}

// packedCounts scans what pack writes.
type packedCounts []model.Count

func (p *packedCounts) Scan(src any) error {
	packed, ok := src.([]byte)
	if !ok {
		return fmt.Errorf("want packed counts, got %T", src)
	}
	counts := make(packedCounts, 0, len(packed)/3)
	var page int32
	for len(packed) > 0 {
		var n [3]uint64
		for i := range n {
			size := 1
			if len(packed) > 0 && packed[0] < 0x80 { // nearly all are, and this halves the time
				n[i] = uint64(packed[0])
			} else if n[i], size = binary.Uvarint(packed); size <= 0 {
				return errors.New("a day's counts are damaged")
			}
			packed = packed[size:]
		}
		page += int32(n[0])
		counts = append(counts, model.Count{Page: page, Visits: int32(n[1]), Bounces: int32(n[2])})
	}
	*p = counts
	return nil
}
