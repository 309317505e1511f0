package export

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-viper/mapstructure/v2"
	"golang.org/x/text/unicode/norm"
)

// Columns name the headers that are not recognised, or that should be preferred.
type Columns struct {
	Date           string `mapstructure:"date,omitempty"`
	Page           string `mapstructure:"page,omitempty"`
	Host           string `mapstructure:"host,omitempty"`
	Visits         string `mapstructure:"visits,omitempty"`
	Bounces        string `mapstructure:"bounces,omitempty"`
	Engaged        string `mapstructure:"engaged,omitempty"`
	BounceRate     string `mapstructure:"bounce_rate,omitempty"`
	EngagementRate string `mapstructure:"engagement_rate,omitempty"`
	PageCount      string `mapstructure:"page_count,omitempty"`
	Time           string `mapstructure:"time,omitempty"`
	Visit          string `mapstructure:"visit,omitempty"`
	Visitor        string `mapstructure:"visitor,omitempty"`
	Event          string `mapstructure:"event,omitempty"`
	Fragment       string `mapstructure:"fragment,omitempty"`
	Bot            string `mapstructure:"bot,omitempty"`

	outcomeOptional, partMayExceed bool
}

// WithOptionalOutcome returns the columns of a table whose daily visits serve without bounces.
func (c Columns) WithOptionalOutcome() Columns {
	c.outcomeOptional = true
	return c
}

// WithExcess returns the columns of a table whose part may exceed its whole, as clicks may exceed impressions. The whole is then raised to it.
func (c Columns) WithExcess() Columns {
	c.partMayExceed = true
	return c
}

// ParseColumns takes headers by the names that their roles have in the settings.
func ParseColumns(byName map[string]string) (c Columns, err error) {
	var seen mapstructure.Metadata
	if err = mapstructure.DecodeMetadata(byName, &c, &seen); err == nil && len(seen.Unused) > 0 {
		err = fmt.Errorf("no role is called %q: try date, page, visits, bounces, time or visitor", slices.Min(seen.Unused))
	}
	return c, err
}

// ByName is the reverse of ParseColumns.
func (c Columns) ByName() (byName map[string]string) {
	_ = mapstructure.Decode(c, &byName) // every role is a string
	return byName
}

func (c Columns) byRole() [roles]string {
	return [roles]string{
		date: c.Date, page: c.Page, host: c.Host, visits: c.Visits,
		bounces: c.Bounces, engaged: c.Engaged, bounceRate: c.BounceRate, engagementRate: c.EngagementRate, pageCount: c.PageCount,
		timestamp: c.Time, visit: c.Visit, visitor: c.Visitor, event: c.Event, fragment: c.Fragment, bot: c.Bot,
	}
}

// A role is what a column is for.
type role int

const (
	date role = iota
	page
	host
	visits
	bounces
	engaged
	bounceRate
	engagementRate
	pageCount // of one session
	timestamp
	visit
	visitor
	event    // its type or name, or whether the row is an event and not a view
	fragment // of the page's URL, where the page's own column lacks it
	bot
	roles
)

// outcomes are the roles that tell how many of a row's visits bounced, the most exact first.
var outcomes = []role{bounces, engaged, bounceRate, engagementRate, pageCount}

// Headers are written here as key gives them, the preferred first.
var (
	entryPages = strings.Fields(`entrypage landingpage landingpagequerystring landingpageplusquerystring entrypath entrypathname
		entryurl entrycurrenturl entrypageurl landingpagepath landingpageurl landingurl galandingpagepath`)
	viewedPages = strings.Fields("page urlpath path pathname pagepath pageurl pagelocation url currenturl metadataurl страница")
	// sessionOutcomes describe one session, whereas "bounces" and "page views" are more often a day's.
	sessionOutcomes = strings.Fields("isbounce bounced pagecount pageviewcount pagesvisited pagesviewed")

	headers = [roles][]string{
		date:           strings.Fields("date day gadate datadate datum дата"),
		page:           slices.Concat(entryPages, viewedPages),
		host:           strings.Fields("entrypagehostname entryhostname hostname gahostname host domain"),
		visits:         strings.Fields("entrances totalentrances entrynbvisits entries gaentrances sessions gasessions visits визиты"),
		bounces:        strings.Fields("bounces entrybouncecount bouncecount bouncedsessions bouncedvisits gabounces isbounce bounced bounce"),
		engaged:        strings.Fields("engagedsessions engagedvisits engaged"),
		bounceRate:     strings.Fields("bouncerate gabouncerate"),
		engagementRate: strings.Fields("engagementrate"),
		pageCount:      strings.Fields("pagecount pageviewcount pagesvisited pagesviewed pageviews views pages"),
		timestamp: strings.Fields(`createdat timestamp eventtimestamp datetime eventtime time ts
			starttimestamp startedat starttime sessionstart`),
		visit:    strings.Fields("visitid visit sessionid session gasessionid"),
		visitor:  strings.Fields("visitorid visitor userpseudoid clientid anonymousid distinctid userid user"),
		event:    strings.Fields("eventtype eventname event isevent hittype"),
		fragment: strings.Fields("urlfragment fragment urlhash hash pageurl pagelocation url currenturl"),
		bot:      strings.Fields("isbot isrobot bot"),
	}
)

// key reduces a header to its letters and digits, in lower case.
func key(header string) string {
	if strings.HasSuffix(strings.TrimSpace(header), ": url") { // Matomo translates only the first word of "Metadata: url"
		return "metadataurl"
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFC.String(header))
}
