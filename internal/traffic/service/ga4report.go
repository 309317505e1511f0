package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

const ga4PageRows = 100_000

// The dimensions of the two reports.
var (
	ga4ByPage = []string{"date", "landingPage", "hostName"}
	ga4ByHost = []string{"date", "hostName"}
)

type (
	ga4Name struct {
		Name string `json:"name"`
	}
	ga4Value struct{ Value string }
	ga4Range struct {
		StartDate model.Day `json:"startDate"`
		EndDate   model.Day `json:"endDate"`
	}
	ga4Order struct {
		Dimension struct {
			Name string `json:"dimensionName"`
		} `json:"dimension"`
	}
)

type ga4Query struct {
	DateRanges []ga4Range `json:"dateRanges"`
	Dimensions []ga4Name  `json:"dimensions"`
	Metrics    []ga4Name  `json:"metrics"`
	OrderBys   []ga4Order `json:"orderBys"`
	Limit      int        `json:"limit,string"`
	Offset     int        `json:"offset,string"`
}

type ga4Row struct{ DimensionValues, MetricValues []ga4Value }

type ga4Metadata struct {
	TimeZone, EmptyReason                       string
	DataLossFromOtherRow, SubjectToThresholding bool
	SamplingMetadatas                           []json.RawMessage
}

type ga4Reply struct {
	Rows     []ga4Row
	RowCount int
	Metadata ga4Metadata
}

// A ga4Report holds all the pages of a reply.
type ga4Report struct {
	ga4Metadata
	rows     []row
	sessions int64
}

func (r *ga4Reader) page(ctx context.Context, days Span, dimensions []string, limit, offset int) (reply ga4Reply, err error) {
	q := ga4Query{
		DateRanges: []ga4Range{{days.First, days.Last}}, Limit: limit, Offset: offset,
		Metrics: []ga4Name{{"sessions"}, {"engagedSessions"}}, OrderBys: make([]ga4Order, len(dimensions)),
	}
	for i, name := range dimensions {
		q.Dimensions = append(q.Dimensions, ga4Name{name})
		q.OrderBys[i].Dimension.Name = name
	}
	if err = r.postJSON(ctx, q, &reply); err == nil && reply.Metadata.TimeZone == "" {
		err = errNotTheAPI
	}
	return reply, err
}

// report stops at the first page if that shows that a shorter range would be better.
func (r *ga4Reader) report(ctx context.Context, days Span, dimensions []string) (ga4Report, error) {
	var report ga4Report
	err := allPages(func(offset int) (int, int, error) {
		reply, err := r.page(ctx, days, dimensions, ga4PageRows, offset)
		if err = cmp.Or(err, reply.Metadata.check(days)); err != nil {
			return 0, 0, err
		}
		report.ga4Metadata = reply.Metadata
		for _, g := range reply.Rows {
			row, err := g.parse(days, dimensions)
			if err != nil {
				return 0, 0, err
			}
			report.rows, report.sessions = append(report.rows, row), report.sessions+row.visits
		}
		return len(reply.Rows), reply.RowCount, nil
	})
	return report, err
}

// check lets one day's "(other)" rows pass, for the tally to weigh as it does a file's.
func (m ga4Metadata) check(days Span) error {
	switch {
	case len(m.SamplingMetadatas) > 0:
		return tooLong{errors.New("it is sampled: count the property's BigQuery export into a traffic file instead")}
	case m.DataLossFromOtherRow && days.First < days.Last:
		return tooLong{errors.New(`it folds pages into "(other)"`)}
	case m.EmptyReason != "":
		return fmt.Errorf("it is withheld: %.200q", m.EmptyReason)
	}
	return nil
}

func (g ga4Row) parse(days Span, dimensions []string) (r row, err error) {
	if len(g.DimensionValues) < len(dimensions) || len(g.MetricValues) != 2 {
		return r, errNotTheAPI
	}
	r.date = days.First.String() // where the date too is "(other)"
	for i, name := range dimensions {
		switch value := g.DimensionValues[i].Value; {
		case value == tally.Other: // in any dimension, it hides what the row is
			r.page = tally.Other
		case name == "date":
			var day time.Time
			day, err = time.Parse("20060102", value)
			r.date = day.Format(time.DateOnly)
		case name == "hostName":
			r.host = value
		default:
			r.page = cmp.Or(r.page, value)
		}
	}
	sessions, errSessions := strconv.ParseInt(g.MetricValues[0].Value, 10, 64)
	engaged, errEngaged := strconv.ParseInt(g.MetricValues[1].Value, 10, 64)
	if cmp.Or(err, errSessions, errEngaged) != nil {
		return r, errNotTheAPI
	}
	// Both are estimates, so engaged sessions can come out a little above all sessions.
	r.visits, r.bounces = sessions, max(sessions-engaged, 0)
	return r, nil
}
