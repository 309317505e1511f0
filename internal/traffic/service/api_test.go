package service

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic/tally"
)

// march is 2026-03-01.
const march model.Day = 20513

func TestMain(m *testing.M) {
	firstWait = time.Millisecond
	defer pgtest.Stop()
	m.Run()
}

// fourDays has two visits a day to /a, one of which bounces.
func fourDays() *traffictest.Site {
	site := &traffictest.Site{Zone: time.UTC}
	for i := range 8 {
		start := march.Start(time.UTC).Add(time.Duration(i) * 12 * time.Hour)
		site.Visits = append(site.Visits, traffictest.Visit{Start: start, Host: "docs.example.com", Page: "/a", Views: 1 + i%2})
	}
	return site
}

const allFourDays = "03-01 /a 2 1, 03-02 /a 2 1, 03-03 /a 2 1, 03-04 /a 2 1"

// read returns the first four days of March as text, and then any warnings.
func read(ctx context.Context, s Service, zone *time.Location, hosts ...string) (string, error) {
	r, err := s.Open(ctx, Site{Name: "o'docs", Now: (march + 9).Start(zone), Zone: zone, Hosts: hosts})
	if err != nil {
		return "", err
	}
	t := tally.New()
	err = r.Read(ctx, Span{march, march + 3}, t)
	warnings := r.Close(ctx)
	if err != nil {
		return "", err
	}
	result, err := t.Result(tally.Hosts{Named: hosts})
	return strings.Join(append(append(traffictest.Describe(result.Traffic), warnings...), result.Warnings...), ", "), err
}

// expect checks that a read gives want, which may end in "…", or fails with an error that holds it and no secret.
func expect(t *testing.T, s Service, want string, hosts ...string) {
	t.Helper()
	got, err := read(t.Context(), s, time.UTC, hosts...)
	problem, isError := strings.CutPrefix(want, "error: ")
	if start, ok := strings.CutSuffix(want, "…"); ok && strings.HasPrefix(got, start) {
		got = want
	}
	if isError != (err != nil) || !isError && got != want || isError && !strings.Contains(err.Error(), problem) {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
	if err != nil && strings.Contains(err.Error(), traffictest.Token) {
		t.Errorf("the secret is in %q", err)
	}
}

// A mishap answers the nth report in a server's place, unless it returns false.
type mishap func(n int, body string, w http.ResponseWriter) bool

var oneRow = regexp.MustCompile(`"limit":"?1\b`)

// faulty returns each API, served with a mishap, and the count of reports asked for.
func faulty(t *testing.T, f mishap) (map[string]Service, *atomic.Int32) {
	var reports atomic.Int32
	good := fourDays().APIs()
	url := traffictest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		preliminary := r.URL.Path == "/token" || bytes.Contains(body, []byte("getSiteFromId")) || oneRow.Match(body)
		if preliminary || !f(int(reports.Add(1)), string(body), w) {
			good.ServeHTTP(w, r)
		}
	}))
	return apisAt(url), &reports
}

func apisAt(url string) map[string]Service {
	return map[string]Service{
		"plausible": &Plausible{URL: url, Site: "docs.example.com", Token: traffictest.Token + "\n"},
		"ga4":       &GA4{URL: url, Property: "42", GoogleAccount: GoogleAccount{Key: model.Secret(traffictest.GoogleKey(url))}},
		"matomo":    &Matomo{URL: url, Site: 3, Token: traffictest.Token},
		"posthog":   &PostHog{URL: url, Project: 7, Token: traffictest.Token},
	}
}

func answer(status int, body string, header ...string) mishap {
	return func(_ int, _ string, w http.ResponseWriter) bool {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	}
}

func once(f mishap) mishap {
	return func(n int, body string, w http.ResponseWriter) bool { return n == 1 && f(n, body, w) }
}

func TestFaults(t *testing.T) {
	const echo = "bad token " + traffictest.Token
	const ga4Zone = `"metadata":{"timeZone":"UTC"`
	const plausibleRow = `{"results":[{"dimensions":["2026-03-01","/a",""],"metrics":[240,%d]}],"meta":{"total_rows":%d}}`
	const posthogColumns = `{"columns":["day","page","visits","bounces","host"],`
	const matomoRows = `{"2026-03-01":[%s],"2026-03-02":[],"2026-03-03":[],"2026-03-04":[]}`
	for _, c := range []struct {
		name, apis string
		mishap     mishap
		requests   int32
		want       string
	}{
		{"a passing 503", "plausible ga4 matomo posthog", once(answer(503, "")), 2, allFourDays},
		{"a lasting 500", "plausible matomo posthog", answer(500, "<html>"+echo), 4, "error: HTTP 500"},
		{"a lasting 500", "ga4", answer(500, ""), 2, "error: HTTP 500"},
		{"a burst limit", "plausible matomo posthog", once(answer(429, `{"error":"Too many"}`)), 2, allFourDays},
		{"a spent quota", "plausible", answer(429, `{"error":"Too many"}`), 4, "error: hour's requests are used up"},
		{"a spent quota", "ga4", answer(429, `{"error":{"code":429,"message":"","status":"RESOURCE_EXHAUSTED"}}`), 1, "error: RESOURCE_EXHAUSTED"},
		{"a long Retry-After", "plausible ga4 matomo posthog", answer(503, "", "Retry-After", "3600"), 1, "error: HTTP 503"},
		{"a redirect", "plausible ga4 matomo posthog", answer(307, "", "Location", "/elsewhere"), 1, "error: redirects are not followed"},
		{"a login page", "plausible ga4 matomo posthog", answer(200, "<html>"), 1, "error: check the url"},
		{"an empty object", "plausible ga4 posthog", answer(200, "{}"), 1, "error: check the url"},
		{"a broken body", "plausible ga4 matomo posthog", answer(200, "{", "Content-Length", "99"), 1, "error: broke off"},
		{"an echoed token", "plausible ga4 matomo posthog", answer(401, `{"error":"`+echo+`"}`), 1, `error: "bad token [secret]"`},
		{"a plan without the API", "plausible", answer(402, `{"error":"no"}`), 1, "error: the full export works"},
		{"a whole percent", "plausible", answer(200, fmt.Sprintf(plausibleRow, 43, 1)), 1, "03-01 /a 240 103"},
		{"a rate over 100", "plausible", answer(200, fmt.Sprintf(plausibleRow, 150, 1)), 1, "error: more bounces"},
		{"a total that moves", "plausible", once(answer(200, fmt.Sprintf(plausibleRow, 43, 2))), 2, "error: changed between two pages"},
		{"missing rows", "plausible", answer(200, `{"results":[],"meta":{"total_rows":5}}`), 1, "error: has 0 rows, but says that there are 5"},
		{"missing rows", "ga4", answer(200, `{"rowCount":5,`+ga4Zone+`}}`), 1, "error: has 0 rows, but says that there are 5"},
		{"no visits", "ga4", answer(200, `{`+ga4Zone+`}}`), 1, ""},
		{"sampling of long ranges", "ga4", once(answer(200, `{`+ga4Zone+`,"samplingMetadatas":[{}]}}`)), 3, allFourDays},
		{"sampling of one day", "ga4", answer(200, `{`+ga4Zone+`,"samplingMetadatas":[{}]}}`), 3, "error: 2026-03-01 to 2026-03-01: it is sampled"},
		{"an other row with no date", "ga4", answer(200, `{"rowCount":1,"rows":[{"dimensionValues":[{"value":"(other)"},{"value":"/a"},{"value":"h"}],
			"metricValues":[{"value":"9"},{"value":"1"}]}],`+ga4Zone+`,"dataLossFromOtherRow":true}}`), 7, "error: sums 36 of 36 visits"},
		{"a withheld report", "ga4", answer(200, `{`+ga4Zone+`,"emptyReason":"WHY"}}`), 1, `error: withheld: "WHY"`},
		{"an error in a 200", "matomo", answer(200, `{"result":"error","message":"`+echo+`"}`), 1, `error: HTTP 200 "bad token [secret]"`},
		{"a missing scope", "posthog", answer(403, `{"type":"authentication_error","detail":"`+echo+`"}`), 1, `error: "bad token [secret]": the key needs Query Read`},
		{"a session with no URL", "posthog", answer(200, posthogColumns+`"results":[["2026-03-01",null,3,3,null],["2026-03-01","/a",5,1,null]]}`), 1, "03-01 /a 5 1"},
		{"more rows than it gave", "posthog", once(answer(200, posthogColumns+`"results":[["2026-03-01","/a",5,1,""]],"hasMore":true}`)), 3, allFourDays},
		{"too little memory for one day", "posthog", answer(513, `{"detail":"Out of memory"}`), 3, `error: 2026-03-01 to 2026-03-01: HTTP 513 "Out of memory"`},
		{"a missing day", "matomo", answer(200, `{"2026-03-01":[]}`), 1, "error: lacks 2026-03-02"},
		{"one page in many rows", "matomo", answer(200, fmt.Sprintf(matomoRows,
			`{"label":"/a?x=1","entry_nb_visits":"2"},{"label":404,"url":"https://h.example/a/","entry_nb_visits":3,"entry_bounce_count":1},
			{"label":"Page URL not defined","entry_nb_visits":7},{"label":"/seen","nb_visits":4}`)), 1, "03-01 /a 5 1"},
		{"a large Others row", "matomo", answer(200, fmt.Sprintf(matomoRows,
			`{"label":"/a","entry_nb_visits":50},{"label":"/blog/ - Others","is_summary":true,"entry_nb_visits":9}`)), 1, "error: sums 9 of 59 visits"},
	} {
		for name := range strings.FieldsSeq(c.apis) {
			t.Run(name+" with "+c.name, func(t *testing.T) {
				apis, requests := faulty(t, c.mishap)
				expect(t, apis[name], c.want)
				if got := requests.Load(); got != c.requests {
					t.Errorf("%d requests, want %d", got, c.requests)
				}
			})
		}
	}
}

func TestAHangEndsWithTheContext(t *testing.T) {
	for name := range apisAt("") {
		ctx, cancel := context.WithCancel(t.Context())
		url := traffictest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the client leave
			cancel()
			<-r.Context().Done()
		}))
		if _, err := read(ctx, apisAt(url)[name], time.UTC); err == nil || !strings.Contains(err.Error(), context.Canceled.Error()) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAServerThatIsDown(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	for _, api := range apisAt(server.URL) {
		expect(t, api, "error: refused")
	}
}

func TestGoogleKeys(t *testing.T) {
	url := traffictest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		answer(400, `{"error":"invalid_grant","error_description":"Invalid JWT Signature."}`)(0, "", w)
	}))
	expect(t, apisAt(url)["ga4"], `error: signing in as the service account: HTTP 400 "Invalid JWT Signature."`)
	expect(t, &GA4{URL: url, GoogleAccount: GoogleAccount{Key: `{"installed":{"client_secret":"` + traffictest.Token + `"}}`}}, "error: not a service account's JSON key")
	expect(t, &GA4{URL: url, GoogleAccount: GoogleAccount{KeyFile: `{"private_key":"` + traffictest.Token + `"}`}}, "error: key_file: no such file")
}

func TestMatomoZones(t *testing.T) {
	for told, want := range map[string]string{"Asia/Tokyo": "Asia/Tokyo", "UTC": "UTC", "UTC+2": "Etc/GMT-2", "UTC-7": "Etc/GMT+7", "UTC+5.5": "", "": ""} {
		url := traffictest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_ = json.NewEncoder(w).Encode(map[string]string{"timezone": told})
		}))
		r, err := apisAt(url)["matomo"].Open(t.Context(), Site{})
		if err != nil {
			t.Fatal(err)
		}
		warned := len(r.Close(t.Context())) > 0
		if zone := r.Zone(); warned != (want == "") || warned != (zone == nil) || zone != nil && zone.String() != want {
			t.Errorf("%q gave %v, warned %t", told, zone, warned)
		}
	}
}
