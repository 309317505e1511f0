package judge

import (
	"path"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
	"afterword/stats"
)

func TestASectionIsAsDeepAsTheFolderThatHoldsTheEdit(t *testing.T) {
	in := func(folders string) (pages []stats.Page) {
		for folder := range strings.FieldsSeq(folders) {
			pages = append(pages, stats.Page{Section: folder})
		}
		return pages
	}
	for name, c := range map[string]struct{ edited, controls, want string }{
		"one topic":        {"/api/auth /api/auth", "/api/keys /guide/start /", "/api/auth /api/auth /api/keys /guide/start /"},
		"and its own page": {"/api/auth /api/auth /api", "/api/keys /guide/start", "/api/auth /api/auth /api /api/keys /guide/start"},
		"a whole tree":     {"/api/auth /api/keys", "/guide/start /guide/deploy /blog/2026 /", "/api /api /guide /guide /blog /"},
		"alike in name":    {"/api/auth /api-v2/auth", "/guide/start /blog/2026", "/api /api-v2 /guide /blog"},
		"under a prefix":   {"/en/api/auth /en/guide/start", "/en/api/keys /en/blog /en/faq/a /", "/en/api /en/guide /en/api /en/blog /en/faq /"},
		"with no folders":  {"/ /", "/ /", "/ / / /"},
	} {
		study := stats.Study{Edited: in(c.edited), Controls: in(c.controls)}
		setSections(&study)
		var got []string
		for _, p := range append(study.Edited, study.Controls...) {
			got = append(got, p.Section)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestFoldersWithinASectionDoNotHideItsDrift(t *testing.T) {
	judged := func(nested bool) *model.Measurement {
		s := sim.New(sim.Options{Seed: 1, Pages: 80, Daily: 20000, Start: landing - 84, Days: 120, SectionDrift: 0.1})
		var section []int
		for i, url := range s.Pages {
			if path.Dir(url) == path.Dir(s.Pages[len(s.Pages)-1]) {
				section = append(section, i)
			}
			if nested {
				s.Pages[i] = url + "/page"
			}
		}
		r := newRepo(s)
		return r.judge(r.edit("skill", landing, section...)).Verdict.Measurement
	}
	flat, nested := judged(false), judged(true)
	near(t, "the range's width, with each page in a folder of its own", nested.High-nested.Low, flat.High-flat.Low, 0.1)
}
