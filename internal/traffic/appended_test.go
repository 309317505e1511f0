package traffic

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

// A growingFile is a kind of file that gains a day at a time.
type growingFile struct {
	header string
	row    func(day model.Day, page string, n int) string
	quick  bool // an ordinary day is read on its own
}

func countRow(day model.Day, page string, n int) string {
	return fmt.Sprintf("%s,%s,%d,%d\n", day, page, n, n/2)
}

var growingFiles = map[string]growingFile{
	"counts": {"date,page,visits,bounces\n", countRow, true},
	"URLs": {"My site\r\ndate,page,visits,bounces\r\n", func(day model.Day, page string, n int) string {
		return countRow(day, strings.Replace("https://docs.example.com"+page, "https://docs.example.comhttps", "https", 1), n)
	}, true},
	"day first": {"date,page,visits,bounces\n", func(day model.Day, page string, n int) string {
		return fmt.Sprintf("%s,%s,%d,0\n", (day + 12).Start(time.UTC).Format("02/01/2006"), page, n)
	}, true},
	"sessions": {"date,entry_page,page_count\n", func(day model.Day, page string, n int) string {
		return fmt.Sprintf("%sT%02d:00:00Z,%s,%d\n", day, n%24, page, n%3)
	}, true},
	"rates that turn out to be percentages": {"date,page,visits,bounce_rate\n", func(day model.Day, page string, n int) string {
		return fmt.Sprintf("%s,%s,%d,%g\n", day, page, n, min(0.5+40*float64(max(day-gridStart-1, 0)), 90))
	}, false},
	"page views": {"time,page,visitor\n", func(day model.Day, page string, n int) string {
		return fmt.Sprintf("%sT00:01:00Z,%s,%d\n%[1]sT23:59:00Z,%[2]s,%[3]d\n", day, page, n%9)
	}, false},
	"a byte order mark": {"\ufeffdate,page,visits,bounces\n", countRow, false},
}

// grow adds a day to a file's text, and if asked, something that an ordinary day does not have.
func (g growingFile) grow(rng *rand.Rand, text string, day model.Day, odd bool) string {
	var rows string
	for page := range 8 {
		rows += g.row(day, fmt.Sprint("/page-", page*rng.IntN(4)), 10+rng.IntN(50))
	}
	if !odd {
		return text + rows
	}
	oddities := []string{
		text, text + rows + rows, text + g.header + rows, text + rows + g.header + rows,
		text + rows + g.row(day-1, "/page-0", 7), text + rows + g.row(gridStart-3, "/page-0", 7), text + rows + g.row(day+7, "/page-0", 7),
		text + rows + g.row(day, "(other)", 5), text + rows + g.row(day, "https://other.example.org/page-0", 2),
		text + g.row(day, "https://other.example.org/page-0", 40), text + g.row(day, "/page-0", 0), text + rows + g.row(day, "/\xff", 5),
		text + rows + "# a note\n", text + rows + "# a note\nCountry,Users\n", text + rows + "Total,,900,400\n", text + rows + "nonsense\n",
		text + strings.TrimSpace(rows), text + rows + `x,"open` + "\n",
		strings.Replace(text, "/page-0", "/page-5", 1) + rows, text[:len(text)/2], g.header + rows,
	}
	return oddities[rng.IntN(len(oddities))]
}

func TestAFileThatGrowsIsReadAsItWouldBeAfresh(t *testing.T) {
	for name, kind := range growingFiles {
		settings := Settings{File: filepath.Join(t.TempDir(), "traffic.csv")}
		for seed := range uint64(30) {
			rng := rand.New(rand.NewPCG(seed, 0))
			text, request := kind.header, Request{Zone: time.UTC}
			if seed%5 == 4 { // the store has more for the file's first day, and keeps it
				request.Stored = Merge(model.Traffic{}, newGrid(rng, 3, 1, 900).read(t)).Traffic
			}
			for day := gridStart; day < gridStart+7; day++ {
				text = kind.grow(rng, text, day, seed > 0 && rng.IntN(4) == 0)
				must(t, os.WriteFile(settings.File, []byte(text), 0o666))
				if seed%7 == 6 && day == gridStart+4 {
					request.Zone = time.FixedZone("east", 9*3600)
				}
				if files, err := settings.listFiles(request.Zone); seed == 0 && day > gridStart {
					must(t, err)
					if _, quick := files.readAppended(t.Context(), request); quick != kind.quick {
						t.Errorf("%s: reading only the new day is %t", name, quick)
					}
				}
				if diff := readBothWays(t, settings, &request); diff != "" {
					t.Fatalf("%s, seed %d, %s:\n%s\n%s", name, seed, day, diff, text)
				}
			}
		}
	}
}

// readBothWays compares a read that knows of the last with one that does not, and stores it.
func readBothWays(t *testing.T, s Settings, r *Request) (diff string) {
	type outcome struct {
		Batch   Batch
		Counts  grid
		Merged  model.Traffic
		Changed []model.TrafficDay
		Err     string
	}
	read := func(have State) outcome {
		batch, err := Read(t.Context(), s, Request{Have: have, Stored: r.Stored, Zone: r.Zone})
		merged, counts := Merge(r.Stored, batch), gridOf(batch.Traffic, model.Days{})
		batch.Traffic = model.Traffic{}
		return outcome{batch, counts, merged.Traffic, merged.Changed, fmt.Sprint(err, merged.Check(2))}
	}
	r.Have.Files = "" // a file's time may not have moved yet
	got, want := read(r.Have), read(r.Have.Unread())
	if got.Batch.State.Series != "" {
		r.Have, r.Stored = got.Batch.State, got.Merged
	}
	return cmp.Diff(want, got)
}

func TestAFileThatIsWrittenDuringAReadIsReadWhole(t *testing.T) {
	dir := t.TempDir()
	settings := Settings{File: save(t, dir, "t.csv", threeDays)}
	first, err := Read(t.Context(), settings, Request{})
	must(t, err)
	files, err := settings.listFiles(time.UTC)
	must(t, err)
	save(t, dir, "t.csv", threeDays+countRow(march+3, "/a", 8))
	if _, quick := files.readAppended(t.Context(), Request{Have: first.State, Stored: first.Traffic}); quick {
		t.Error("only its end was read")
	}
}
