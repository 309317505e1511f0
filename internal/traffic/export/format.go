package export

import (
	"slices"
	"strings"
)

// A Format is the name of a kind of file. Each has its own idea of a bounce.
type Format string

// A kind says what one row of a table is.
type kind Format

const (
	dailyCounts kind = "daily counts"
	sessions    kind = "sessions"
	pageViews   kind = "page views"
)

// A tool describes one analytics tool's export. The zero value is a file of the user's own making.
type tool struct {
	format Format
	signs  []string          // the header has a key from each; a space parts the choices
	banner string            // or else the file starts with this, whatever the header
	prefer map[role][]string // headers to try before the usual ones
	ignore []string          // headers that do not mean here what they do elsewhere

	utc         bool // times without an offset are in UTC
	blankIsZero bool
	sumsFolders bool // a row without a page is the sum of several
	mergesHosts bool // see tally.MergeHosts
	moreTables  bool // other tables may follow, with nothing to announce them

	maxRows    int    // at which a download is cut short
	maxDayRows int    // at which each day is
	uncut      string // how to get all the rows

	cure   string // how to make the right export, for one that lacks a column
	noJoin string // why no visit has a second view
}

// tools are tried in order.
var tools = []*tool{
	{
		format: "Umami events",
		signs:  []string{"urlpath", "visitid", "websiteid sessionid"},
		// Umami's session is a visitor. Its visits end with the clock hour, so they are made afresh.
		prefer: map[role][]string{visit: {"sessionid"}},
		utc:    true,
	},
	{
		format: "GoatCounter page views",
		signs:  []string{"2path 1path", "firstvisit"}, // the digit is the format's version
		prefer: map[role][]string{page: {"2path", "1path"}},
		noJoin: "In GoatCounter, turn on Sessions under Settings, Data collection",
	},
	{
		format: "PostHog events",
		signs:  []string{"propertiescurrenturl propertiespathname propertiessessionid"},
		prefer: map[role][]string{
			page: {"propertiescurrenturl", "propertiespathname"}, host: {"propertieshost"},
			moment: {"timestamp"}, visit: {"propertiessessionid"},
		},
		cure: "This is a PostHog export: under Activity, choose Export all columns",
	},
	{
		format: "Simple Analytics data points",
		signs:  []string{"addediso addedunix"},
		prefer: map[role][]string{moment: {"addediso", "addedunix"}, event: {"datapoint"}},
		cure:   "This is a Simple Analytics export: choose the fields added_iso, hostname, path, session_id, datapoint and is_robot",
		noJoin: "Simple Analytics joins page views only in a single-page app, so for another site it cannot tell which visits bounced",
	},
	{
		format: "Clarity recordings",
		signs:  []string{"clarityuserid"},
		banner: `Project name",`,
		prefer: map[role][]string{visitor: {"clarityuserid"}},
		cure:   "This is a Clarity download: under Recordings, download all sessions as CSV, and keep Date, Entry URL and Page count",
	},
	{
		signs: []string{"clicks klicks clics cliques клики", "impressions impressionen impresiones impressões показы", "ctr"},
		cure: "This is a Search Console download, which never has both dates and pages: set search.search_console, " +
			"or export date, url, clicks and impressions from its BigQuery bulk export",
	},
	{
		format: "Plausible entry pages",
		signs:  []string{"entrances totalentrances", "visitduration"},
		cure:   "This is Plausible's dashboard download: use the full export, under Site settings, Imports & Exports, or set traffic.plausible",
	},
	{
		format:      "Matomo entry pages",
		signs:       []string{"metadataurl entrynbvisits uniquepageviews", "metadataurl label"},
		blankIsZero: true, sumsFolders: true, mergesHosts: true,
		maxDayRows: 100,
		uncut:      "set filter_limit=-1 in the export's URL, or set traffic.matomo",
		cure: "This is a Matomo download: export Behaviour, Entry pages with Flatten report on, " +
			"and in the export's URL set period=day, a range of dates and filter_limit=-1, or set traffic.matomo",
	},
	{
		format:     "Universal Analytics landing pages",
		signs:      []string{"newsessions pagessession avgsessionduration avgtimeonpage galandingpagepath", "landingpage galandingpagepath pagevalue"},
		moreTables: true,
		maxRows:    5000,
		uncut:      "use exports of fewer days each, and name the files with a glob",
		cure:       "This is a Universal Analytics report: only Landing Pages with Date as its secondary dimension has what is needed",
	},
	{
		format:     "GA4 landing pages",
		signs:      []string{"sessions " + ga4Pages, "landingpage landingpagequerystring landingpageplusquerystring engagedsessions " + ga4Pages},
		banner:     "# -----",
		ignore:     []string{"pagepath", "pagelocation"}, // GA4 counts a session under every page that it viewed
		moreTables: true,
		maxRows:    100_000,
		uncut:      "export fewer days a file, and name the files with a glob",
		cure: "This is a GA4 report: under Explore, make a free-form table with the rows Date and Landing page " +
			"and the values Sessions and Engaged sessions, and download that, or set traffic.ga4",
	},
}

// ga4Pages head GA4's stock reports of viewed pages.
const ga4Pages = "pagepathandscreenclass pagepathquerystringandscreenclass pagetitleandscreenclass"

// findTool returns the tool whose export has this first line and these keys in its header.
func findTool(firstLine string, keys []string) *tool {
	lacks := func(sign string) bool {
		return !slices.ContainsFunc(strings.Fields(sign), func(k string) bool { return slices.Contains(keys, k) })
	}
	for _, t := range tools {
		if !slices.ContainsFunc(t.signs, lacks) || t.banner != "" && strings.HasPrefix(strings.TrimPrefix(firstLine, `"`), t.banner) {
			return t
		}
	}
	return &tool{}
}
