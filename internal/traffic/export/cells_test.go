package export

import (
	"testing"
	"time"
)

func TestDateSpellings(t *testing.T) {
	for _, date := range []string{
		"2026-03-14", "20260314", "2026/3/14", "2026.03.14", "14.03.2026", "14.3.26", "14/03/2026", "3/14/2026", "3/14/26", "14-03-2026",
		"14 Mar 2026", "14-MAR-26", "14 March 2026", "Mar 14, 2026", "Saturday, March 14, 2026", "46095",
		"2026-03-14 00:00:00", "2026-03-14T00:00:00+09:00", "2026-03-14T00:00:00.000Z", "2026-03-15T02:00:00Z", "3/14/2026 12:00:00 AM",
		"1773446400", "1773446400000", "1773464400", // midnight in UTC, and in the site's zone
	} {
		check(t, Options{Zone: time.FixedZone("West", -5*3600)}, sample{date, plain + `"` + date + `",/a,5,1`, "03-14 /a 5 1"})
	}
}

func TestADayThatSkipsMidnightKeepsItsRows(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	for _, date := range []string{"2026-09-06", "2026-09-06 00:00:00", "46271"} {
		check(t, Options{Zone: santiago}, sample{date, plain + "2026-09-05,/a,5,1\n" + date + ",/a,7,2\n", "09-05 /a 5 1, 09-06 /a 7 2"})
	}
}

func TestDateOrder(t *testing.T) {
	const unsure = plain + "03/04/2026,/a,5,1\n"
	check(t, Options{},
		sample{"unsettled", unsure, `error: line 2: "03/04/2026" in column "date" could have the day or the month first`},
		sample{"settled by a later day", unsure + "13/04/2026,/a,1,1\n", "04-03 /a 5 1, 04-13 /a 1 1"},
		sample{"settled by a later month", unsure + "03/13/2026,/a,1,1\n", "03-04 /a 5 1, 03-13 /a 1 1"},
		sample{"both ways", unsure + "13/04/2026,/a,1,1\n04/14/2026,/a,1,1\n", "error: line 4: \"04/14/2026\" in column \"date\" is not a date in the order of the others (dmy)"},
		sample{"no such day", plain + "2026-02-30,/a,5,1\n", "error: is not a date such as"},
		sample{"a placeholder", plain + "0001-01-01,/a,5,1\n", "error: outside the years"},
	)
	check(t, Options{DateOrder: MonthFirst}, sample{"settled by the user", unsure, "03-04 /a 5 1"})
}

func TestCountSpellings(t *testing.T) {
	for _, count := range []string{"1234000", "1,234,000", "1.234.000", "1 234 000", "1\u00a0234\u00a0000,00", "1’234’000", "12,34,000", "1234000.0", "1234000,000", "1.234e+06"} {
		check(t, Options{}, sample{count, plain + `2026-03-01,/a,"` + count + `",0`, "03-01 /a 1234000 0"})
	}
	for _, count := range []string{"", "-5", "1.5", "1,23", "1,2345", "NaN", "inf", "0x10", "1_000", "1.2K", "5%"} {
		check(t, Options{}, sample{count, plain + `2026-03-01,/a,"` + count + `",0`, "error: is not a whole number"})
	}
	check(t, Options{},
		sample{"only thousands", plain + `2026-03-01,/a,"2,000","1,100"`, "03-01 /a 2000 1100"},
		sample{"thousands beside digits", plain + "2026-03-01,/a,12.000,7", "03-01 /a 12000 7"},
		sample{"three decimal places", plain + "2026-03-01,/a,12.000,7.000", "error: thousands mark or a decimal one"},
		sample{"estimates", plain + "2026-03-01,/a,12.345,7.891", "error: thousands mark or a decimal one"},
	)
}

func TestRateScales(t *testing.T) {
	rates := func(header string, cells ...string) string {
		text := "date;page;visits;" + header + "\n"
		for i, cell := range cells {
			text += "2026-03-01;/" + string(rune('a'+i)) + ";200;" + cell + "\n"
		}
		return text
	}
	check(t, Options{},
		sample{"fractions", rates("bounce rate", "1", "0,435"), "03-01 /a 200 200, 03-01 /b 200 87"},
		sample{"percentages", rates("bounce rate", "1", "43.5"), "03-01 /a 200 2, 03-01 /b 200 87"},
		sample{"signature", rates("bounce rate", "0.5%", "43,5 %"), "03-01 /a 200 1, 03-01 /b 200 87"},
		sample{"small percentages", rates("bounce rate (%)", "0.5", "2"), "03-01 /a 200 1, 03-01 /b 200 4"},
		sample{"one bad fraction", rates("bounce rate", "0.5", "0.4", "1.5"), `error: line 4: "1.5" in column "bounce rate" is over 100%`},
		sample{"a blank", rates("bounce rate", ""), "error: is not a rate"},
	)
}
