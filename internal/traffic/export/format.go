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
	format    Format
	signature []string          // the header has a key from each; a space parts the choices
	banner    string            // or else the file starts with this, whatever the header
	prefer    map[role][]string // headers to try before the usual ones
	ignore    []string          // headers that do not mean here what they do elsewhere

	utc         bool // times without an offset are in UTC
	blankIsZero bool
	sumsFolders bool // a row without a page is the sum of several
	mergesHosts bool // see tally.MergeHosts
	moreTables  bool // other tables may follow, with nothing to announce them

	maxRows       int    // at which a download is cut short
	maxDayRows    int    // at which each day is
	truncatedHint string // how to get all the rows

	exportHint string // how to make the right export, for one that lacks a column
	idHint     string // why no visit has a second view
}

// tools are tried in order.
var tools = []*tool{
	{
		format:    "Umami events",
		signature: []string{"urlpath", "visitid", "websiteid sessionid"},
		// Umami's session is a visitor. Its visits end with the clock hour, so they are made afresh.
		prefer: map[role][]string{visit: {"sessionid"}},
		utc:    true,
	},
	{
		format:    "GoatCounter page views",
		signature: []string{"2path 1path", "firstvisit"}, // the digit is the format's version
		prefer:    map[role][]string{page: {"2path", "1path"}},
		idHint:    "In GoatCounter, turn on Sessions under Settings, Data collection",
	},
	{
		format:    "PostHog events",
		signature: []string{"propertiescurrenturl propertiespathname propertiessessionid"},
		prefer: map[role][]string{
			page: {"propertiescurrenturl", "propertiespathname"}, host: {"propertieshost"},
			timestamp: {"timestamp"}, visit: {"propertiessessionid"},
		},
		exportHint: "This is a PostHog export: under Activity, choose Export all columns",
	},
	{
		format:     "Simple Analytics data points",
		signature:  []string{"addediso addedunix"},
		prefer:     map[role][]string{timestamp: {"addediso", "addedunix"}, event: {"datapoint"}},
		exportHint: "This is a Simple Analytics export: choose the fields added_iso, hostname, path, session_id, datapoint and is_robot",
		idHint:     "Simple Analytics joins page views only in a single-page app, so for another site it cannot tell which visits bounced",
	},
	{
		format:     "Clarity recordings",
		signature:  []string{"clarityuserid"},
		banner:     `Project name",`,
		prefer:     map[role][]string{visitor: {"clarityuserid"}},
		exportHint: "This is a Clarity download: under Recordings, download all sessions as CSV, and keep Date, Entry URL and Page count",
	},
	{
		signature: []string{"clicks klicks clics cliques клики", "impressions impressionen impresiones impressões показы", "ctr"},
		exportHint: "This is a Search Console download, which never has both dates and pages: set search.search_console, " +
			"or export date, url, clicks and impressions from its BigQuery bulk export",
	},
	{
		format:     "Plausible entry pages",
		signature:  []string{"entrances totalentrances", "visitduration"},
		exportHint: "This is Plausible's dashboard download: use the full export, under Site settings, Imports & Exports, or set traffic.plausible",
	},
	{
		format:      "Matomo entry pages",
		signature:   []string{"metadataurl entrynbvisits uniquepageviews", "metadataurl label"},
		blankIsZero: true, sumsFolders: true, mergesHosts: true,
		maxDayRows:    100,
		truncatedHint: "set filter_limit=-1 in the export's URL, or set traffic.matomo",
		exportHint: "This is a Matomo download: export Behaviour, Entry pages with Flatten report on, " +
			"and in the export's URL set period=day, a range of dates and filter_limit=-1, or set traffic.matomo",
	},
	{
		format:        "Universal Analytics landing pages",
		signature:     []string{"newsessions pagessession avgsessionduration avgtimeonpage galandingpagepath", "landingpage galandingpagepath pagevalue"},
		moreTables:    true,
		maxRows:       5000,
		truncatedHint: "use exports of fewer days each, and name the files with a glob",
		exportHint:    "This is a Universal Analytics report: only Landing Pages with Date as its secondary dimension has what is needed",
	},
	{
		format:        "GA4 landing pages",
		signature:     []string{"sessions " + ga4Pages, "landingpage landingpagequerystring landingpageplusquerystring engagedsessions " + ga4Pages},
		banner:        "# -----",
		ignore:        []string{"pagepath", "pagelocation"}, // GA4 counts a session under every page that it viewed
		moreTables:    true,
		maxRows:       100_000,
		truncatedHint: "export fewer days a file, and name the files with a glob",
		exportHint: "This is a GA4 report: under Explore, make a free-form table with the rows Date and Landing page " +
			"and the values Sessions and Engaged sessions, and download that, or set traffic.ga4",
	},
}

// ga4Pages head GA4's stock reports of viewed pages.
const ga4Pages = "pagepathandscreenclass pagepathquerystringandscreenclass pagetitleandscreenclass"

// findTool returns the tool whose export has this first line and these keys in its header.
func findTool(firstLine string, keys []string) *tool {
	lacks := func(choices string) bool {
		return !slices.ContainsFunc(strings.Fields(choices), func(k string) bool { return slices.Contains(keys, k) })
	}
	for _, t := range tools {
		if !slices.ContainsFunc(t.signature, lacks) || t.banner != "" && strings.HasPrefix(strings.TrimPrefix(firstLine, `"`), t.banner) {
			return t
		}
	}
	return &tool{}
}
