package export

import (
	"reflect"
	"strings"
	"testing"
)

const googleBanner = "# ----------------------------------------\n# Docs\n# 20260301-20260314\n# ----------------------------------------\n\n"

// Each export holds two visits to /a on 14 March, of which one bounced, and whatever else its tool puts in.
func TestExportsAsToolsSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"GoatCounter": `2Path,Title,Event,UserAgent,Browser,System,Session,Bot,Referrer,Referrer scheme,Screen size,Location,FirstVisit,Date
/a,A,0,,Firefox 140,Linux,s1,0,,,"1920,1080,1",NL,1,2026-03-14T10:00:00Z
copy-code,,1,,Firefox 140,Linux,s1,0,,,"1920,1080,1",NL,1,2026-03-14T10:00:30Z
/a,A,0,,Safari 19,macOS,s2,0,,,,DE,1,2026-03-14T11:00:00Z
/b,B,0,,Safari 19,macOS,s2,0,,,,DE,1,2026-03-14T11:01:00Z
/a,A,0,,,,s3,150,,,,US,1,2026-03-14T12:00:00Z`,
		"PostHog's activity": `*.uuid,*.event,*.properties.$pathname,*.properties.$current_url,*.properties.$session_id,*.timestamp,*.distinct_id,*.created_at,event,timestamp
1,$pageview,/a,https://docs.example/a,s1,2026-03-14 10:00:00.120000+00:00,u1,2026-03-15 00:10:00+00:00,$pageview,
2,$autocapture,/a,https://docs.example/a,s1,2026-03-14 10:00:05.120000+00:00,u1,2026-03-15 00:10:00+00:00,$autocapture,
3,$pageview,/a,https://docs.example/a#one,s1,2026-03-14 10:00:05.140000+00:00,u1,2026-03-15 00:10:00+00:00,$pageview,
4,$pageview,/a,https://docs.example/a,s2,2026-03-14 11:00:00+00:00,u2,2026-03-15 00:10:00+00:00,$pageview,
5,$pageview,/b,https://docs.example/b,s2,2026-03-14 11:01:00+00:00,signed-in,2026-03-15 00:10:00+00:00,$pageview,`,
		"PostHog's sessions": `session_id,$start_timestamp,$entry_pathname,$entry_hostname,$pageview_count,$is_bounce
s1,2026-03-14T10:00:00Z,/a,docs.example,1,True
s2,2026-03-14T11:00:00Z,/a,docs.example,1,False
s3,2026-03-14T12:00:00Z,/a,docs.example,0,`,
		"Simple Analytics": `added_iso,datapoint,hostname,is_robot,path,session_id
2026-03-14T10:00:00.100Z,pageview,docs.example,false,/a,s1
2026-03-14T10:00:09.100Z,popup_show,docs.example,false,/a,s1
2026-03-14T11:00:00.100Z,pageview,docs.example,false,/a,s2
2026-03-14T11:01:00.100Z,pageview,docs.example,false,/b,s2
2026-03-14T12:00:00.100Z,pageview,docs.example,true,/a,s3`,
		"Clarity": `"Project name","Docs"
"Date range","03/01/2026 12:00 AM - 03/14/2026 11:59 PM"

"Total sessions","2"

"Date","Time","Session duration","Entry URL","Exit URL","Referrer:","Clarity user ID","Page count","Session clicks"
"03/14/2026","09:03 PM","00:06","https://docs.example/a?ref=x","https://docs.example/b","","u1","3","1"
"03/14/2026","09:02 PM","00:06","https://docs.example/a","https://docs.example/a","","u1","1","0"`,
		"Universal Analytics": googleBanner + `Landing Page,Date,Sessions,% New Sessions,New Users,Bounce Rate,Pages / Session,Avg. Session Duration
/a,20260314,2,100.00%,2,50.00%,1.50,00:00:12
(not set),20260314,7,0.00%,0,0.00%,0.00,<00:00:01
,,9,22.22%,2,11.11%,0.33,00:00:03

Day Index,Sessions
3/13/26,0
3/14/26,9
,9`,
		"Universal Analytics' API": "ga:date,ga:landingPagePath,ga:sessions,ga:bounces\n20260314,/a,2,1",
	} {
		check(t, Options{}, sample{name, text, "03-14 /a 2 1"})
	}
}

func TestSessions(t *testing.T) {
	const clarityHeader = "Date,Time,Entry URL,Clarity user ID,Page count\n"
	session := func(day, pages string) string { return "03/" + day + "/2026,09:02 PM,/a,u," + pages + "\n" }
	check(t, Options{},
		sample{"no id", "date,landing page,page count\n2026-03-01,/a,1\n2026-03-01,/a,4\n", "03-01 /a 2 1"},
		sample{"a flag", "started_at,entry_page,bounced\n" + onFirst("10:00,/a,yes", "10:00,/a,no"), "03-01 /a 2 1"},
		sample{"engaged", "date,session_id,landing_page,engaged\n2026-03-01,x,/a,1\n2026-03-01,y,/a,0\n2026-03-01,z,/a,0\n", "03-01 /a 3 2"},
		sample{"a plain page column", "date,session_id,page,pageviews\n2026-03-01,x,/a,1\n2026-03-01,y,/a,4\n", "03-01 /a 2 1"},
		sample{"views that are numbered", "time,session_id,page,page_count\n" + onFirst("10:00,x,/a,1", "10:01,x,/b,2", "10:00,y,/a,1"), "03-01 /a 2 1"},
		sample{"overlapping files", clarityHeader + session("14", "1") + session("15", "2") + nextFile + clarityHeader + session("15", "2") + session("15", "1"), "03-14 /a 1 1, 03-15 /a 2 1"},
		sample{"a bad count", clarityHeader + session("14", "many"), `error: line 2: "many" in column "Page count" is not a whole number`},
		sample{"no outcome", "time,entry_url,user_id\n" + onFirst("10:00,/a,x"), "error: no page count column"},
		sample{"a day's views are no session's", "date,landing page,pageviews\n2026-03-01,/a,40\n", "error: no visits or visitor id column"},
	)
}

func TestTranslatedHeadersGiveWhatEnglishOnesDo(t *testing.T) {
	for _, c := range []struct {
		top, english, translated, rows, want string
		columns                              Columns
	}{
		{
			english: "Date,Label,Entrances,Bounces,Metadata: url", translated: "Fecha,Etiqueta,Entradas,Rebotes,Metadatos: url",
			columns: Columns{Date: "Fecha", Visits: "Entradas", Bounces: "Rebotes"},
			rows:    "2026-03-01,a,99,,https://docs.example/a\n2026-03-01,b,20,5,http://localhost/b\n2026-03-01,c,,,https://docs.example/c\n2026-03-01,Otros,1,1,",
			want:    "03-01 /a 99 0, 03-01 /b 20 5",
		},
		{
			top: googleBanner, english: "Date,Landing page,Sessions,Engagement rate", translated: "Datum,Landingpage,Sitzungen,Interaktionsrate",
			columns: Columns{Visits: "Sitzungen", EngagementRate: "Interaktionsrate"},
			rows:    ",,14,0.5,Gesamtergebnis\n20260301,/a,10,0.7\n20260301,(nicht festgelegt),4,0\n\nTagesindex,Sitzungen\n01.03.26,14",
			want:    "03-01 /a 10 3",
		},
		{
			english: "date,page,visits,bounces,bounce rate", translated: "Jour,Page,Entre\u0301es,Rebonds,Rebonds %",
			columns: Columns{Date: "Jour", Visits: "Entrées", Bounces: "Rebonds"},
			rows:    "2026-03-01,/a,10,3,30\nTotaux,,10,3,30", want: "03-01 /a 10 3",
		},
		{
			english: "Date,Entry URL,Clarity user ID,Page count", translated: "日付,開始 URL,ユーザー ID,ページ数",
			columns: Columns{Date: "日付", Page: "開始 URL", PageCount: "ページ数"},
			rows:    "2026/03/01,/a,u,1\n2026/03/01,/a,u,2", want: "03-01 /a 2 1",
		},
		{
			english: "time,page,hash,visitor,is_event,bot,count", translated: "Zeit,Seite,Anker,Besucher,Ereignis,Roboter,Sessions",
			columns: Columns{Time: "Zeit", Page: "Seite", Fragment: "Anker", Visitor: "Besucher", Event: "Ereignis", Bot: "Roboter"},
			rows:    onFirst("10:00,/a,,x,0,0,7", "10:01,/a,#one,x,0,0,7", "10:02,/b,,x,1,0,7", "10:00,/a,,y,0,1,1"), want: "03-01 /a 1 1",
		},
	} {
		check(t, Options{}, sample{c.english, c.top + c.english + "\n" + c.rows, c.want})
		check(t, Options{Columns: c.columns}, sample{c.translated, c.top + c.translated + "\n" + c.rows, c.want})
	}
}

func TestEveryRoleCanBeNamed(t *testing.T) {
	byName := map[string]string{}
	for field := range reflect.TypeFor[Columns]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("mapstructure"), ","); field.IsExported() {
			byName[name] = "a header"
		}
	}
	c, err := ParseColumns(byName)
	if err != nil || !reflect.DeepEqual(c.ByName(), byName) {
		t.Fatalf("got %v, %v", c.ByName(), err)
	}
	for r, header := range c.byRole() {
		if header == "" {
			t.Errorf("no setting reaches role %d", r)
		}
	}
	if _, err := ParseColumns(map[string]string{"pages": "x"}); err == nil {
		t.Error("took a role that there is not")
	}
}

func TestReportsThatCannotServeGetAHint(t *testing.T) {
	const ga4Hint = "error: each row is the sum of a whole period. This is a GA4 report: under Explore"
	const spanish = "# ----------\n# Páginas: ruta, clase, título\n# Fecha de inicio: 20260301\nRuta de página,Vistas\n/a,45000\n/b,7\n"
	check(t, Options{},
		sample{"GA4's pages", googleBanner + "Page path + query string and screen class,Views\n/a,5\n", ga4Hint},
		sample{"in Spanish", spanish, ga4Hint},
		sample{"without its banner", "Page path + query string and screen class,Views\n/a,5\n", ga4Hint},
		sample{"an exploration that only needs its headers named", googleBanner + "Fecha,Página de destino,Sesiones,Rebotes\n20260301,/a,5,1\n", "error: traffic.columns"},
		sample{"one with some headers like the English", googleBanner + "Date,Page de destination,Sessions,Rebonds\n20260301,/a,5,1\n", "error: traffic.columns"},
		sample{"GoatCounter without sessions", "2Path,Session,FirstVisit,Date\n/a,0-0,1,2026-03-01T10:00:00Z\n", "error: turn on Sessions"},
		sample{"Clarity's top pages", `"Project name","Docs"` + "\nMetric,Top pages,No. of sessions\n,/a,5\n", "error: This is a Clarity download"},
		sample{"Matomo in French", "Nom,Entrées,Rebonds,Méta-données: url\na,5,1,/a\n", "error: This is a Matomo download"},
		sample{"Universal Analytics", googleBanner + "Landing Page,Sessions,% New Sessions,Bounce Rate\n/a,5,1%,1%\n", "error: Date as its secondary dimension"},
		sample{"Simple Analytics' usual fields", "added_iso,path,is_unique\n2026-03-01T10:00:00Z,/a,true\n", "error: choose the fields"},
		sample{"Simple Analytics on a multi-page site", "added_iso,path,session_id\n" + numbered(500, "2026-03-01T10:00:00Z,/a,%d"), "error: only in a single-page app"},
	)
	check(t, Options{Columns: Columns{Date: "Fecha", Page: "Ruta de página", Visits: "Vistas"}}, sample{"columns cannot mend it", spanish, ga4Hint})
}

func TestWeeksAndMonthsAreNotDays(t *testing.T) {
	on := func(dates string) string { return plain + strings.ReplaceAll(dates+" ", " ", ",/a,5,1\n") }
	const mondays = "2026-03-02 2026-03-09 2026-03-16"
	check(t, Options{},
		sample{"Mondays", on(mondays), "error: the rows are weeks, not days (2026-03-02, 2026-03-09, 2026-03-16…)"},
		sample{"a short first week", on("2026-02-27 " + mondays), "error: the rows are weeks"},
		sample{"weeks, some without rows", on("2026-03-02 2026-03-23 2026-04-27"), "error: the rows are weeks"},
		sample{"months' ends", on("2026-01-31 2026-02-28 2026-03-31"), "error: the rows are months"},
		sample{"a file a week", on("2026-03-02") + nextFile + on("2026-03-09") + nextFile + on("2026-03-16"), "error: the rows are weeks"},
		sample{"weeks among days", on("2026-03-03 2026-03-04 2026-03-05") + nextFile + on(mondays), "error: t1.csv: the rows are weeks"},
		sample{"a header", "Year week,Landing page,Sessions,Bounces\n202610,/a,5,1\n", `error: the rows are by "Year week", and not by day`},
		sample{"a quiet site", on("2026-03-02 2026-03-09 2026-03-19 2026-03-22"), "03-02 /a 5 1, 03-09 /a 5 1, 03-19 /a 5 1, 03-22 /a 5 1"},
	)
	for _, period := range []string{"202603", "2026-03", "March 2026", "2026-W10", "Week 10", "2026-03-02,2026-03-08", "Mar 2, 2026 to Mar 8, 2026", "20260302-20260308"} {
		check(t, Options{}, sample{period, plain + `"` + period + `",/a,5,1`, "error: is a week or a month, and not a day"})
	}
}

func TestDownloadsThatWereCutShort(t *testing.T) {
	matomo := func(rowsByDay ...int) string {
		text := "date,label,entry_nb_visits,entry_bounce_count,metadata_url\n"
		for i, rows := range rowsByDay {
			text += numbered(rows, "2026-03-0"+string(rune('1'+i))+",p,1,1,/p%d")
		}
		return text
	}
	check(t, Options{},
		sample{"Matomo's weekdays", matomo(100, 100, 100, 61), "error: 3 of its 4 days have exactly the 100 rows at which the tool cuts each day short: set filter_limit=-1"},
		sample{"one day of Matomo's", matomo(100), "error: filter_limit=-1"},
		sample{"Universal Analytics", "Landing Page,Date,Sessions,% New Sessions,Bounce Rate\n" + numbered(5000, "/p%d,20260301,1,0%%,0%%"), "error: exactly the 5000 rows"},
	)
	for _, whole := range []string{matomo(100, 100, 100, 101), matomo(97, 100, 85)} {
		if _, err := readTexts(t, Options{}, whole); err != nil {
			t.Error(err)
		}
	}
}
