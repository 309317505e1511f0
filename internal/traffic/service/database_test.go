package service

import (
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/traffictest"
)

func TestQueries(t *testing.T) {
	url := pgtest.URL(t)
	traffictest.Exec(t, url, `
		CREATE TABLE counts (site text, day date, page text, visits int, bounces int);
		INSERT INTO counts VALUES ('o''docs', '2026-03-01', '/a', 5, 2), ('o''docs', '2026-03-05', '/a', 6, 3), ('blog', '2026-03-02', '/b', 7, 4)`)
	const all = "SELECT day, page, visits, bounces FROM counts"
	for _, c := range [][2]string{
		{"WITH gone AS (DELETE FROM counts RETURNING *) SELECT day, page, visits, bounces FROM gone", "error: read-only transaction"},
		{"COMMIT; DELETE FROM counts", "error: multiple commands"},
		{all + ";", "03-01 /a 5 2, 03-02 /b 7 4"},
		{all + " WHERE site = $1", "03-01 /a 5 2"},
		{all + " WHERE day > $2 AND day < $3", "03-02 /b 7 4"},
		{"SELECT $3 - interval '1 second', '/' || $4, 2.0, NULL", "03-04 /UTC 2 0"},
		{"SELECT day, page, visits, bounces, site || '.example' FROM counts", "error: several hosts"},
		{"SELECT day, page, visits FROM counts", "error: it returns 3 columns"},
		{"SELECT page, day, visits, bounces FROM counts", `error: "/a" is not a date`},
		{"SELECT day, page, bounces, visits FROM counts", `error: "/a" on 2026-03-01 has more bounces (5) than visits (2)`},
		{"SELECT day, page, visits, 0.4 FROM counts", `error: "0.4" in column 4 is not a count`},
		{"SELECT day, page, visits, 1 / (7 - visits) FROM counts", "error: division by zero"},
		{"SELECT * FROM missing", `error: "missing" does not exist`},
	} {
		t.Run(c[0], func(t *testing.T) { expect(t, &Postgres{URL: model.Secret(url), Query: c[0]}, c[1]) })
	}
}

func TestAQueryCountsDaysInTheSitesZone(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	if err != nil {
		t.Fatal(err)
	}
	const query = `SELECT at::date, '/' || $4, 1, 1 FROM (VALUES ('2026-02-28 15:00Z'::timestamptz)) v (at) WHERE at = $2`
	got, err := read(t.Context(), &Postgres{URL: model.Secret(pgtest.URL(t)), Query: query}, tokyo)
	if err != nil || got != "03-01 /Asia/Tokyo 1 1" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestConnectionErrorsHoldNoSecret(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	for url, want := range map[string]string{
		"postgres://me:" + traffictest.Token + "@" + down.Listener.Addr().String() + "/db": "error: refused",
		strings.Replace(pgtest.URL(t), "test@", "nobody:"+traffictest.Token+"@", 1):        `error: role "nobody" does not exist`,
		"postgres://me:" + traffictest.Token + "%@127.0.0.1/db":                            "error: percent-encoded",
	} {
		expect(t, &Umami{URL: model.Secret(url), Website: "a"}, want)
	}
}

func TestUmami(t *testing.T) {
	site := fourDays()
	// Both run over an end of the range: the first is of the day before, and the second is no bounce.
	site.Visits = append(site.Visits,
		traffictest.Visit{Start: march.Start(time.UTC).Add(-time.Second), Host: "docs.example.com", Page: "/early", Views: 2, Visitor: 1},
		traffictest.Visit{Start: (march + 4).Start(time.UTC).Add(-time.Second), Host: "docs.example.com", Page: "/late", Views: 2})
	url := site.Umami(t)
	const other = "'00000000-0000-4000-8000-000000000001'"
	for _, c := range []struct{ change, website, want string }{
		{"", "Docs.example.com", allFourDays + ", 03-04 /late 1 0"},
		{"", "blog.example.com", "error: no website has"},
		{"INSERT INTO website VALUES (" + other + ", 'docs.example.com')", "docs.example.com", "error: 2 websites have"},
		{"UPDATE website_event SET website_id = " + other + " WHERE created_at > '2026-03-04 23:00Z'", traffictest.Website, allFourDays},
		{"ALTER TABLE website_event DROP hostname, DROP visit_id", traffictest.Website, allFourDays},
		{"UPDATE website SET reset_at = '2026-03-04 00:00Z'", traffictest.Website, "03-04 /a 2 1"},
		{"UPDATE website SET deleted_at = now()", traffictest.Website, "error: no website has"},
		{"DROP TABLE website_event", traffictest.Website, "error: Umami 2 or later"},
	} {
		traffictest.Exec(t, url, c.change)
		expect(t, &Umami{URL: model.Secret(url), Website: c.website}, c.want)
	}
}

func TestUmamiCountsReadersAndNotItsOwnVisits(t *testing.T) {
	at := func(hour, minute int) time.Time { return time.Date(2026, 3, 1, hour, minute, 0, 0, time.UTC) }
	site := &traffictest.Site{Visits: []traffictest.Visit{
		{Start: at(10, 59), Page: "/over-the-hour", Views: 2, Visitor: 1},
		{Start: at(10, 0), Page: "/anchors", Views: 1, Jumps: 2, Visitor: 2},
		{Start: at(10, 0), Page: "/twice", Views: 1, Visitor: 3},
		{Start: at(10, 45), Page: "/twice", Views: 1, Visitor: 3},
		{Start: at(10, 0), Page: "/#/route", Views: 1, Jumps: 1, Visitor: 4},
	}}
	expect(t, &Umami{URL: model.Secret(site.Umami(t)), Website: traffictest.Website},
		"03-01 /#/route 1 1, 03-01 /anchors 1 1, 03-01 /over-the-hour 1 0, 03-01 /twice 2 2")
}

func TestUmamiAtItsOwnURL(t *testing.T) {
	direct := fourDays().Umami(t)
	traffictest.Exec(t, direct, `CREATE SCHEMA "Umami"; ALTER TABLE website SET SCHEMA "Umami"; ALTER TABLE website_event SET SCHEMA "Umami"`)
	for _, url := range []string{direct, pgtest.PgBouncer(t, direct, "pool_mode = transaction", "default_pool_size = 1")} {
		url += "&pgbouncer=true&connection_limit=1&pool_timeout=20&connect_timeout=10"
		expect(t, &Umami{URL: model.Secret(url + "&schema=Umami"), Website: traffictest.Website}, allFourDays)
		expect(t, &Umami{URL: model.Secret(url), Website: traffictest.Website}, "error: with any ?schema=")
	}
}

func TestPrismaURLs(t *testing.T) {
	for given, want := range map[model.Secret]string{
		"postgresql://h/d?schema=public":                           "postgresql://h/d",
		"postgres://u:a?b@h/d?supa=base-pooler.x&password=a+b%20c": "postgres://u:a?b@h/d?password=a%2Bb%20c",
		"postgres://h/d?sslaccept=strict&sslcert=ca.pem":           "postgres://h/d?sslmode=verify-full&sslrootcert=ca.pem",
		"postgres://h/d?ssl=true":                                  "postgres://h/d?sslmode=verify-full",
		"postgres://h/d?sslmode=no-verify":                         "postgres://h/d?sslmode=require",
		"postgres://h/d?sslkey=k&sslcert=c":                        "postgres://h/d?sslkey=k&sslcert=c",
		"postgres://u:a?b@h/d":                                     "postgres://u:a?b@h/d",
		"host=h password=?schema=x":                                "host=h password=?schema=x",
	} {
		if got, _ := fromPrisma(given); string(got) != want {
			t.Errorf("got %s, want %s", string(got), want)
		}
	}
}

// FuzzFromPrisma checks that only an address's options are rewritten, and that none of Prisma's is left.
func FuzzFromPrisma(f *testing.F) {
	f.Add("postgresql://u:a?b@h/d?schema=a+b&pgbouncer=true&password=%20")
	f.Add("postgres://h/d?sslcert=ca.pem&ssl=true")
	f.Fuzz(func(t *testing.T, address string) {
		plain, _ := fromPrisma(model.Secret(address))
		end := strings.LastIndexByte(address, '?')
		if end < 0 {
			end = len(address)
		}
		options, kept := strings.CutPrefix(string(plain), address[:end])
		if again, _ := fromPrisma(model.Secret("postgres://h/d" + options)); !kept || string(plain) != address && string(again) != "postgres://h/d"+options {
			t.Errorf("%q became %q", address, string(plain))
		}
	})
}
