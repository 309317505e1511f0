package traffictest

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"afterword/internal/testing/pgtest"
)

// Website is the site's id in Umami.
const Website = "00000000-0000-4000-8000-00000000002a"

// An Event is a row of Umami's website_event.
type Event struct {
	Website, Session, Visit, ID string
	Host, Page                  string
	Type                        int // 1 is a page view
	At                          time.Time
	Number                      int // of the Visit that it is really part of
}

// Events lists the visits' page views and jumps, and before each visit a custom event, which is not one.
// As on a site of full page loads, the visit's id is made of the visitor and the clock hour.
func (s *Site) Events() []Event {
	uuid := func(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012x", n) }
	var events []Event
	for i, v := range s.Visits {
		e := Event{Website: Website, Session: uuid(v.Visitor), Host: v.Host, Number: i}
		add := func(kind int, page string, after time.Duration) {
			e.ID, e.Type, e.Page, e.At = uuid(len(events)), kind, page, v.Start.Add(after)
			e.Visit = uuid(v.Visitor<<24 | int(e.At.Unix()/3600))
			events = append(events, e)
		}
		add(2, "/clicked", -time.Second)
		add(1, v.Page, 0)
		for n := 1; n <= v.Jumps; n++ {
			add(1, fmt.Sprint(v.Page, "#part-", n), time.Duration(n)*time.Second)
		}
		for n := 1; n < v.Views; n++ {
			add(1, "/later", time.Duration(n)*time.Minute)
		}
	}
	return events
}

// Umami returns the URL of a real Postgres database that holds the events in Umami's schema.
func (s *Site) Umami(t testing.TB) string {
	url := pgtest.URL(t)
	Exec(t, url, `
		CREATE TABLE website (website_id uuid PRIMARY KEY, domain varchar(500), reset_at timestamptz, deleted_at timestamptz);
		CREATE TABLE website_event (website_id uuid NOT NULL, session_id uuid NOT NULL, visit_id uuid NOT NULL, event_id uuid PRIMARY KEY,
			hostname varchar(100), url_path varchar(500) NOT NULL, event_type integer NOT NULL, created_at timestamptz);
		INSERT INTO website VALUES ('`+Website+`', 'docs.example.com')`)
	var rows [][]any
	for _, e := range s.Events() {
		rows = append(rows, []any{e.Website, e.Session, e.Visit, e.ID, e.Host, e.Page, e.Type, e.At})
	}
	fill(t, url, "website_event", rows, "website_id", "session_id", "visit_id", "event_id", "hostname", "url_path", "event_type", "created_at")
	return url
}

// PageViews returns the URL of a database with the table that the manual's query reads, for a site of this name.
func (s *Site) PageViews(t testing.TB, name string) string {
	url := pgtest.URL(t)
	Exec(t, url, "CREATE TABLE page_views (site text, visit_id int, path text, viewed_at timestamptz)")
	var rows [][]any
	for _, e := range s.Events() {
		if e.Type == 1 {
			rows = append(rows, []any{name, e.Number, e.Page, e.At})
		}
	}
	fill(t, url, "page_views", rows, "site", "visit_id", "path", "viewed_at")
	return url
}

func fill(t testing.TB, url, table string, rows [][]any, columns ...string) {
	withConn(t, url, func(conn *pgx.Conn) error {
		_, err := conn.CopyFrom(t.Context(), pgx.Identifier{table}, columns, pgx.CopyFromRows(rows))
		return err
	})
}

// Exec runs statements that must succeed.
func Exec(t testing.TB, url, sql string) {
	t.Helper()
	withConn(t, url, func(conn *pgx.Conn) error {
		_, err := conn.Exec(t.Context(), sql)
		return err
	})
}

func withConn(t testing.TB, url string, use func(*pgx.Conn) error) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if err := use(conn); err != nil {
		t.Fatal(err)
	}
}
