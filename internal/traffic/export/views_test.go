package export

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// onFirst dates each row that starts with a time of day.
func onFirst(rows ...string) string {
	return "2026-03-01 " + strings.Join(rows, "\n2026-03-01 ") + "\n"
}

func TestPageViewsBecomeVisits(t *testing.T) {
	const umamiHeader = "created_at,url_path,website_id,session_id,visit_id,event_type\n"
	check(t, Options{},
		sample{"any order", viewHeader + onFirst("10:05,/b,x", "10:01,/b,y", "10:00,/a,x"), "03-01 /a 1 0, 03-01 /b 1 1"},
		sample{"idle, not long", viewHeader + onFirst("10:00,/a,x", "10:30,/b,x", "11:00,/b,x", "11:30:01,/c,x"), "03-01 /a 1 0, 03-01 /c 1 1"},
		sample{"over midnight", viewHeader + "2026-03-01 23:59,/a,x\n2026-03-02 00:01,/b,x\n", "03-01 /a 1 0"},
		sample{"a tie", viewHeader + onFirst("10:00,/b,x", "10:00,/a,x"), "03-01 /b 1 0"},
		sample{"within a second", viewHeader + onFirst("10:00:00.9,/b,x", "10:00:00.1,/a,x"), "03-01 /a 1 0"},
		sample{"a reload", viewHeader + onFirst("10:00,/a,x", "10:00,/a,x"), "03-01 /a 1 0"},
		sample{"a busy visitor", viewHeader + strings.Repeat(onFirst("12:00,/b,x"), 2000) + onFirst("10:00,/a,x"), "03-01 /a 1 1, 03-01 /b 1 0"},
		sample{"overlapping files", viewHeader + onFirst("10:00,/a,x", "10:00,/b,y") + nextFile + viewHeader + onFirst("10:00,/a,x", "10:00,/b,y", "10:01,/c,y"), "03-01 /a 1 1, 03-01 /b 1 0"},
		sample{"visits numbered by visitor", "time,page,client_id,session_id\n" + onFirst("10:00,/a,x,1", "10:01,/a,y,1", "10:02,/a,y,2"), "03-01 /a 3 3"},
		sample{"signing in", "time,page,user_id,session_id\n" + onFirst("10:00,/a,,s", "10:01,/b,7,s"), "03-01 /a 1 0"},
		sample{"other events", "time,page,visitor,event\n" + onFirst("10:00,/b,x,click", "10:01,/a,x,$pageview", "10:02,/a,x,scroll"), "03-01 /a 1 1"},
		sample{"over Umami's clock hour", umamiHeader + onFirst("10:59,/a,w,s,1,1", "11:01,/b,w,s,2,1", "11:40,/b,w,s,2,1", "11:41,/b,w,s,2,2"), "03-01 /a 1 0, 03-01 /b 1 1"},
		sample{"the entry page beside each view", "time,entry_page,page,visit\n" + onFirst("10:00,/a,/a,x", "10:01,/a,/a#top,x"), "03-01 /a 1 1"},
		sample{"only other events", "time,page,visitor,event\n" + onFirst("10:00,/a,x,click"), "error: all 1 rows are other events"},
		sample{"a bad flag", "time,page,visitor,event\n" + onFirst("10:00,/a,x,false", "10:00,/a,y,#N/A"), `error: line 3: "#N/A" in column "event" is neither`},
		sample{"robots", "time,page,visitor,is_bot\n" + onFirst("10:00,/a,x,false", "10:00,/a,y,", "10:00,/a,z,TRUE"), "03-01 /a 2 2"},
		sample{"ids that join nothing", viewHeader + numbered(500, "2026-03-01 10:00,/a,%d"), "error: none of the 500 visits has a second page view. If each row is a session"},
		sample{"an id like a comment", "visitor,page,time\n#1,/a,2026-03-01 10:00\n", "03-01 /a 1 1"},
		sample{"some without ids", viewHeader + onFirst("10:00,/a,x", "10:01,/a,", `10:02,/a,\N`), "03-01 /a 1 1, left out the page views that have no visit or visitor id (2 of 3)"},
		sample{"all without ids", viewHeader + onFirst("10:00,/a,"), "error: no page view has a visit or visitor id"},
		sample{"no id column", "time,page\n", "error: no visits or visitor id column"},
		sample{"no time of day", "date,page,visitor\n2026-03-01,/a,x\n46082,/b,x\n", "error: have no time of day"},
		sample{"a rounded Unix time", viewHeader + "1.77E+12,/a,x\n", "error: is not a date"},
	)
}

// numbered repeats a row, with 0 to n-1 for its verb.
func numbered(n int, row string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, row+"\n", i)
	}
	return b.String()
}

func TestAJumpWithinAPageIsNoSecondView(t *testing.T) {
	for locations, want := range map[string]string{
		"/a /a#one":                      "03-01 /a 1 1",
		"/a/ /a#one /a.html#two /a#":     "03-01 /a 1 1",
		"/a#one /a /a#one /a#one":        "03-01 /a 1 1",
		"/a?from=x /a#:~:text=word":      "03-01 /a 1 1",
		"/a /a#one /b":                   "03-01 /a 1 0",
		"/a /b#one":                      "03-01 /a 1 0",
		"/a /a#one /a /a":                "03-01 /a 1 0", // a reload
		"/#/a /#/b":                      "03-01 /#/a 1 0",
		"/?from=x#!/a /#!/b":             "03-01 /#/a 1 0",
		"/ /#/a":                         "03-01 / 1 0",
		"/#/a /#/a?id=one /#/a#two /#/a": "03-01 /#/a 1 1",
	} {
		text := viewHeader
		for i, location := range strings.Fields(locations) {
			text += onFirst(fmt.Sprintf("10:0%d,https://docs.example%s,x", i, location))
		}
		check(t, Options{}, sample{locations, text, want}, sample{locations + ", exported twice", text + nextFile + text, want})
	}
	check(t, Options{},
		sample{"only the URL has it", "time,path,url,visitor\n" + onFirst("10:00,/a,https://h/a,x", "10:01,/a,https://h/a#one,x"), "03-01 /a 1 1"},
		sample{"a column of its own", "time,path,fragment,visitor\n" + onFirst("10:00,/a,,x", "10:01,/a,one,x"), "03-01 /a 1 1"},
		sample{"a hash of something else", "time,path,hash,visitor\n" + onFirst("10:00,/a,9f,x", "10:01,/a,9f,x"), "03-01 /a 1 0"},
	)
}

func TestOtherEventsAreNoViews(t *testing.T) {
	for _, c := range [][3]string{ // the header, a view's cell and another event's
		{"event", "false", "true"}, {"is_event", "0", "1"}, {"is_event", "0.0", "1.0"},
		{"event_type", "1", "2"}, {"event_name", "", "signup"}, {"event_name", `\N`, "signup"},
		{"name", "pageview", "engagement"}, {"type", "page_view", "click"}, {"Ereignis", "Page View", "Klick"},
		{"event_type,action", "web,pageview", "web,copy"},
	} {
		check(t, Options{}, sample{c[0], "time,page,visitor," + c[0] + "\n" + onFirst("10:00,/b,x,"+c[2], "10:01,/a,x,"+c[1], "10:02,/a,x,"+c[2]), "03-01 /a 1 1"})
	}
	check(t, Options{}, sample{"a page about page views", "time,page,visitor,title\n" + onFirst("10:00,/pageview,x,Page view") +
		numbered(9, "2026-03-01 10:00,/a,%d,Home"), "03-01 /a 9 9, 03-01 /pageview 1 1"})
}

func TestTimeSpellings(t *testing.T) {
	east := Options{Zone: time.FixedZone("East", 2*3600)}
	const later = "\n2026-03-13T22:40:00Z,/b,x\n" // joins the visit only if its time is read rightly
	for _, at := range []string{
		"2026-03-13T22:30:00Z", "2026-03-14T04:00:00+05:30", "2026-03-13T23:30:00+0100", "2026-03-13 22:30:00.123456+00", "2026-03-13 22:30:00 UTC",
		"2026-03-14 00:30:00", "2026-03-14T00:30", "14/03/2026 00:30", "3/14/2026 12:30 AM", `"Mar 14, 2026, 12:30:00 AM"`, "46095.020833",
		"1773441000", "1773441000.25", "1773441000000", "1773441000000000",
	} {
		check(t, east, sample{at, viewHeader + at + ",/a,x" + later, "03-14 /a 1 0"})
	}
	check(t, east,
		sample{"two columns", "date,time,page,visitor\n14/03/2026,0:30,/a,x\n14/03/2026,00:40:00,/b,x\n", "03-14 /a 1 0"},
		sample{"Umami writes UTC", "created_at,url_path,website_id,visit_id\n2026-03-13 22:30:00,/a,w,v\n", "03-14 /a 1 1"},
	)
}
