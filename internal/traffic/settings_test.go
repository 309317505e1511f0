package traffic

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/viper"
)

func decode(t *testing.T, yaml string) (s Settings) {
	t.Helper()
	v := viper.New()
	v.SetConfigType("yaml")
	must(t, v.ReadConfig(strings.NewReader(yaml)))
	must(t, v.UnmarshalExact(&s))
	return s
}

func TestValidateNamesTheKey(t *testing.T) {
	const query = `postgres: {url: "postgres://db/events", query: SELECT}`
	for yaml, want := range map[string]string{
		`{host: a.example}`:                                        "traffic: name a source",
		`{file: a, matomo: {site: 1}}`:                             "not matomo and file",
		`{file: a, date_order: ymd}`:                               "traffic.date_order must be",
		`{plausible: {token: s3cret}}`:                             "traffic.plausible.site is missing",
		`{plausible: {site: a}}`:                                   "traffic.plausible.token is missing",
		`{ga4: {property: G-AB12, key: s3cret}}`:                   "traffic.ga4.property must be",
		`{ga4: {property: 42}}`:                                    "traffic.ga4.key_file must",
		`{matomo: {url: "https://m.example"}}`:                     "traffic.matomo.site is missing",
		`{matomo: {site: 1, url: "https://m/?token_auth=s3cret"}}`: "traffic.matomo.url must be",
		`{matomo: {site: 1, url: "https://me:s3cret@m"}}`:          "traffic.matomo.url must be",
		`{posthog: {token: s3cret}}`:                               "traffic.posthog.project is missing",
		`{posthog: {project: 7, token: phc_s3cret}}`:               "can only send events",
		`{umami: {url: "postgres://db/umami"}}`:                    "traffic.umami.website is missing",
		`{umami: {website: a, url: "postgres://me:s3cret%@db"}}`:   "traffic.umami.url must be",
		`{postgres: {query: SELECT}}`:                              "traffic.postgres.url must be",
		`{postgres: {url: "postgres://db/events"}}`:                "traffic.postgres.query is missing",
		`{` + query + `, columns: {page: path}}`:                   "only for a file",
		`{` + query + `, rate: {name: x, good: lower, count: y}}`:  "fourth column",
		`{file: a, rate: {good: lower}}`:                           "traffic.rate.name is missing",
		`{file: a, rate: {name: x, good: down}}`:                   "traffic.rate.good must be",
		`{file: a, rate: {name: x, good: lower}}`:                  "needs either count or share",
		`{plausible: {site: a, token: b}, rate: {name: x}}`:        "traffic.rate is only for",
	} {
		err := decode(t, yaml).Validate()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
}

func TestSeriesOfServices(t *testing.T) {
	seen := map[string]int{}
	for group, spellings := range [][]string{
		{`plausible: {site: a, token: s3cret}`, `plausible: {site: a, token: new, url: "https://plausible.io/"}`},
		{`plausible: {site: b, token: s3cret}`},
		{`plausible: {site: a, token: s3cret, url: "https://own.example"}`},
		{`ga4: {property: 42, key: s3cret}`, `ga4: {property: properties/42, key_file: key.json}`},
		{`ga4: {property: 43, key: s3cret}`},
		{`ga4: {property: 42, key: s3cret}, host: a.example`, `ga4: {property: 42, key: s3cret}, host: "https://WWW.a.example/"`},
		{`matomo: {site: 1, url: "http://m", token: s3cret}`, `matomo: {site: 1, url: "https://m/index.php"}`},
		{`matomo: {site: 1, url: "http://m", segment: "countryCode==de"}`},
		{`posthog: {project: 7, token: s3cret}`, `posthog: {project: 7, token: new, url: "https://us.posthog.com/"}`},
		{`posthog: {project: 7, token: s3cret, url: "https://eu.posthog.com"}`},
		{`umami: {website: a, url: "postgres://me:s3cret@db/umami"}`},
		{`postgres: {query: SELECT 1, url: "postgres://me:s3cret@db/x"}`, `postgres: {query: " SELECT\n 1", url: "postgres://you:new@db/x"}`},
		{`postgres: {query: SELECT 2, url: "postgres://db/x"}`},
		{`postgres: {query: SELECT 1, url: "postgres://db/y"}`},
		{`postgres: {query: SELECT 1, url: "postgres://db/x"}, rate: {name: x, good: lower}`},
	} {
		for i, yaml := range spellings {
			s := decode(t, "{"+yaml+"}")
			got, err := Read(t.Context(), s, Request{From: march, Now: noon(march)}) // wants no day, so asks nothing
			must(t, err)
			if other, ok := seen[got.State.Series]; ok != (i > 0) || ok && other != group {
				t.Errorf("%s has the series %q", yaml, got.State.Series)
			}
			seen[got.State.Series] = group
			marshalled, err := json.Marshal(s)
			must(t, err)
			if shown := fmt.Sprint(string(marshalled), got); strings.Contains(shown, "s3cret") {
				t.Errorf("a secret shows in %s", shown)
			}
		}
	}
}
