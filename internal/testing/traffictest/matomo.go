package traffictest

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"afterword/internal/model"
)

func (s *Site) matomo(w http.ResponseWriter, r *http.Request) {
	form := r.PostFormValue
	from, to, isRange := strings.Cut(form("date"), ",")
	first, err := model.ParseDay(from)
	last, _ := model.ParseDay(to)
	switch {
	case form("token_auth") != Token || form("idSite") != "3":
		reply(w, http.StatusUnauthorized, object{"result": "error", "message": "You can't access this resource."})
	case form("method") == "SitesManager.getSiteFromId":
		reply(w, http.StatusOK, object{"idsite": 3, "timezone": s.Zone.String()})
	case err != nil || form("method") != "Actions.getEntryPageUrls" || form("period") != "day" || form("flat") != "1" || form("filter_limit") != "-1":
		reply(w, http.StatusOK, object{"result": "error", "message": "Invalid request"})
	case !isRange:
		s.note(first, first)
		reply(w, http.StatusOK, s.matomoDays(first, first, form("segment"))[first])
	default:
		s.note(first, last)
		reply(w, http.StatusOK, s.matomoDays(first, last, form("segment")))
	}
}

// matomoDays knows one kind of segment, entryPageUrl=@HOST.
func (s *Site) matomoDays(first, last model.Day, segment string) map[model.Day][]object {
	days := map[model.Day][]object{}
	for day := first; day <= last; day++ {
		days[day] = []object{}
	}
	rows := slices.DeleteFunc(s.Rows(first, last), func(row Row) bool {
		return segment != "" && (row.Day < s.Archived || segment != "entryPageUrl=@"+row.Host)
	})
	// One path on several hosts is one row, with the URL that had the most hits.
	busiest := map[Row]Row{}
	sums := regroup(rows, func(row *Row) {
		if path := (Row{Day: row.Day, Page: row.Page}); row.Hits > busiest[path].Hits {
			busiest[path] = *row
		}
		row.Host = ""
	})
	for _, row := range sums {
		host := busiest[Row{Day: row.Day, Page: row.Page}].Host
		o := object{"label": row.Page, "url": "https://" + host + row.Page, "entry_nb_visits": row.Visits, "nb_visits": 2 * row.Visits}
		if row.Bounces > 0 {
			o["entry_bounce_count"] = strconv.Itoa(row.Bounces)
		}
		days[row.Day] = append(days[row.Day], o)
	}
	return days
}
