package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

// A subject is a site that has been backfilled, with things to ask about.
type subject struct {
	*Site
	afterword program
	edits     []wire.Edit
	edit      wire.Edit // one that was measured
	commit    string    // one that can be measured, and is no edit
}

func newSubject(b *testing.B, site *Site, afterword program) subject {
	s := subject{Site: site, afterword: afterword}
	out, _ := afterword.run(b, s.today("backfill", "--json")...)
	if s.edits = decode[[]wire.Edit](b, out); len(s.edits) != site.Edits {
		b.Fatalf("the backfill found %d edits of %d", len(s.edits), site.Edits)
	}
	later := s.edits[len(s.edits)/2:]
	s.edit = later[slices.IndexFunc(later, func(e wire.Edit) bool { return e.Outcome.Measured() })]
	out, _ = afterword.run(b, "show", "--json", "--now", (site.Today - 60).String())
	commits := decode[[]wire.Candidate](b, out)
	s.commit = commits[slices.IndexFunc(commits, func(c wire.Candidate) bool { return len(c.Edits) == 0 })].SHA
	return s
}

// today dates a command on the day after the site's last.
func (s subject) today(args ...string) []string { return append(args, "--now", s.Today.String()) }

func (s subject) timeBackfills(b *testing.B, empty database) {
	b.Run("backfill", func(b *testing.B) {
		s.afterword.measure(b, func() []string { return s.today("backfill", "--db", empty(b)) })
		measured := slices.DeleteFunc(slices.Clone(s.edits), func(e wire.Edit) bool { return !e.Outcome.Measured() })
		b.ReportMetric(100*float64(len(measured))/float64(len(s.edits)), "%measured")
	})
	b.Run("remeasure", func(b *testing.B) { s.afterword.repeat(b, s.today("backfill", "--remeasure")...) })
}

// timeDelivery posts the site's whole history to a new webhook on this machine.
func (s subject) timeDelivery(b *testing.B) {
	const config = "site_defaults: {notify: [{name: hook%d, webhook: {url: %q, secret: %q}}]}\n"
	hook, runs := sitetest.NewReceiver(b), 0
	s.afterword.measure(b, func() []string {
		runs++
		writeConfig(b, s.Dir, onlySite+fmt.Sprintf(config, runs, hook.URL, sitetest.Secret))
		return s.today("backfill", "--notify")
	})
	b.ReportMetric(float64(len(hook.Posts())/runs), "posts")
	writeConfig(b, s.Dir, onlySite)
}

// timeCommands times the commands that leave the site's state as it is.
func (s subject) timeCommands(b *testing.B) {
	for _, c := range []struct {
		name string
		args []string
	}{
		{"version", []string{"--version"}},
		{"idle", s.today("run")},
		{"edits", []string{"edits"}},
		{"edits-json", []string{"edits", "--json"}},
		{"show-edit", []string{"show", s.edit.ID}},
		{"show-window", []string{"show", s.edit.ID, "--window", "49"}},
		{"show-commit", []string{"show", s.commit}},
		{"show-list", []string{"show"}},
		{"skills", []string{"skills"}},
		{"plan", s.today("plan", "--skill", skillName(0))},
		{"proposals", []string{"proposals"}},
		{"followups", []string{"followups"}},
		{"resend", s.today("resend")},
		{"report", []string{"report", "--out", "report.html"}},
		{"calibrate", s.today("calibrate")},
		{"check", s.today("check")},
		{"measure", []string{"measure", "--traffic", TrafficFile, "--landed", s.edit.Landed.Format(time.DateOnly), "--page", s.edit.Pages[0]}},
	} {
		b.Run(c.name, func(b *testing.B) { s.afterword.repeat(b, c.args...) })
	}
	b.Run("demo", func(b *testing.B) {
		s.afterword.measure(b, func() []string { return []string{"demo", filepath.Join(b.TempDir(), "demo")} })
	})
	b.Run("init", func(b *testing.B) {
		s.afterword.measure(b, func() []string {
			return []string{"init", "--repo", RepoDir, "--config", filepath.Join(b.TempDir(), "afterword.yaml")}
		})
	})
}

func (s subject) timeWrites(b *testing.B) {
	b.Run("daily", s.timeDaily)
	b.Run("preview", func(b *testing.B) {
		s.afterword.measure(b, func() []string {
			s.draft(b)
			return s.today("preview", "--skill", skillName(0))
		})
	})
	b.Run("propose", func(b *testing.B) {
		s.afterword.measure(b, func() []string {
			s.draft(b)
			return s.today("propose", "--skill", skillName(0))
		})
	})
	b.Run("daily-proposals", s.timeDaily) // each pass looks for those just recorded
}

func (s subject) timeDaily(b *testing.B) {
	s.afterword.measure(b, func() []string {
		must(b, s.NextDay())
		return s.today("run")
	})
}

func (s subject) timeForget(b *testing.B) {
	s.afterword.measure(b, func() []string {
		s.afterword.run(b, "backfill")
		return []string{"forget", "docs"}
	})
}

func (s subject) draft(b *testing.B) string {
	patch, err := s.Draft()
	must(b, err)
	return patch
}
