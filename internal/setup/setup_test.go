package setup_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"afterword/internal/config"
	"afterword/internal/setup"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/passtest"
	"afterword/internal/testing/sitetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCheckNamesThePartThatFails(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*passtest.Site)
		want  []string
	}{
		"nothing":        {func(*passtest.Site) {}, nil},
		"no such branch": {func(s *passtest.Site) { s.Lines = []string{"branch: gone"} }, []string{"repository"}},
		"no such file":   {func(s *passtest.Site) { s.Lines = []string{"traffic: {file: gone.csv}"} }, []string{"traffic"}},
		"both": {
			func(s *passtest.Site) { s.Lines = []string{"branch: gone", "traffic: {file: gone.csv}"} }, []string{"repository", "traffic"},
		},
		"a second source":        {func(s *passtest.Site) { s.Lines = []string{"search: {file: gone.csv}"} }, []string{"search"}},
		"the wrong prefix":       {func(s *passtest.Site) { s.Lines = []string{"pages: {prefix: /v2}"} }, []string{"mapping"}},
		"no pages":               {func(s *passtest.Site) { s.Lines = []string{`pages: {exclude: ["**"]}`} }, []string{"pages", "mapping"}},
		"an export that stopped": {func(s *passtest.Site) { s.Export(0, 95) }, []string{"traffic"}},
		"a destination that refuses": {
			func(s *passtest.Site) { s.Hook.Answer(http.NotFound) }, []string{"chat"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := passtest.New(t)
			s.Edit(90, "Retitle\n\nSkill: titles", 0, 1)
			s.Export(0, 119)
			c.spoil(s)
			findings := setup.Checker{Sites: s.AsOf(120), Send: true}.Check(t.Context(), s.Settings())
			var failed []string
			for _, f := range findings {
				if !f.OK {
					failed = append(failed, f.Part)
				}
			}
			if !slices.Equal(failed, c.want) {
				t.Errorf("%q failed, want %q: %+v", failed, c.want, findings)
			}
		})
	}
}

func TestCheckStoresNothingAndPostsOnlyOnRequest(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	s.Export(0, 119)
	setup.Checker{Sites: s.On(120)}.Check(t.Context(), s.Settings())
	if stored, err := s.DB.HasSite(t.Context(), "docs"); stored || err != nil || len(s.Hook.Posts()) > 0 {
		t.Errorf("stored: %t, %v; posted: %+v", stored, err, s.Hook.Posts())
	}
}

func TestADraftLoadsAsTheSiteThatItWasMadeFrom(t *testing.T) {
	t.Parallel()
	s := passtest.New(t, "branch: main", `pages: {root: docs, prefix: ""}`,
		`traffic: {file: "it's: #1.csv", host: docs.example, date_order: dmy, columns: {page: 'Seite, "URL"', visits: Besuche}}`)
	want := s.Settings()
	draft, err := setup.NewDraft(t.Context(), s.On(120), want, s.Dir)
	must(t, err)
	text, err := draft.Text()
	must(t, err)
	c, err := config.Load(s.Write("draft.yaml", string(text)))
	must(t, err)
	describe := func(s config.Site) string {
		return fmt.Sprintln(s.Name, s.Git.Location(), s.Git.Branch, s.Pages.Root, s.Pages.Prefix != nil,
			filepath.Base(s.Traffic.File), s.Traffic.Host, s.Traffic.DateOrder, s.Traffic.Columns.ByName(), s.Problem)
	}
	if got := describe(c.Sites[0]); got != describe(want) || draft.Pages != 30 {
		t.Errorf("got  %swant %s%s", got, describe(want), text)
	}
}

func TestADraftsPathsStartFromItsOwnFolder(t *testing.T) {
	s := passtest.New(t)
	t.Chdir(s.Repo.Dir)
	flags, err := config.ForSite(map[string]string{"name": "docs", "repo": ".", "traffic.file": "exports/visits.csv"})
	must(t, err)
	draft, err := setup.NewDraft(t.Context(), s.On(120), flags.Sites[0], "docs")
	if err != nil || draft.Repo != ".." || draft.Traffic != "../exports/visits.csv" {
		t.Errorf("got %+v, %v", draft, err)
	}
}

func TestADraftSuggestsTheBotsThatChangePagesUnclaimed(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	for i, change := range [][2]string{
		{"rare[bot]", "Reword"}, {"tireless[bot]", "Reword"}, {"tireless[bot]", "Reword"},
		{"dependabot[bot]", "Bump"}, {"labelled[bot]", "Reword\n\nSkill: titles"}, {"Someone", "Reword"},
	} {
		s.Repo.Author = change[0] + " <1+" + change[0] + "@users.noreply.github.com>"
		s.Edit(10+i, change[1], 0, i)
	}
	draft, err := setup.NewDraft(t.Context(), s.On(120), s.Settings(), s.Dir)
	must(t, err)
	if len(draft.Bots) != 2 || draft.Bots[0].Skill != "tireless" || draft.Bots[1].Author != "rare[bot]" || draft.Labelled != 1 {
		t.Errorf("got %+v", draft)
	}
}

func TestADraftHoldsNoCredentials(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	server := strings.TrimPrefix(s.Hook.URL, "http://")
	for _, login := range []string{"http://hunter2@", "http://me:hunter2@", "ssh://git:hunter2@"} {
		settings := s.Settings()
		settings.Git.Repo = login + server + "/docs.git"
		_, err := setup.NewDraft(t.Context(), s.On(120), settings, s.Dir)
		if err == nil || !strings.Contains(err.Error(), "credentials would be written") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", login, err)
		}
	}
}

func TestFindWorkflow(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, text string
		runsPasses bool
	}{
		{".github/workflows/docs.yaml", "      - run: ./afterword run\n", true},
		{".forgejo/workflows/docs.yml", `      - run: '"$HOME/afterword" run'`, true},
		{".gitlab-ci.yml", "script: afterword run --site docs\n", true},
		{".github/workflows/docs.yml", "      # - run: afterword run\n", false},
		{".github/workflows/docs.yml", "      - run: afterword preview\n", false},
		{"notes.yml", "afterword run\n", false},
	} {
		repo := gittest.New(t)
		repo.At(sitetest.Noon(0)).Write(gittest.Files{c.file: c.text, "docs/index.md": ""})
		w := setup.FindWorkflow(t.TempDir(), filepath.Join(repo.Dir, "docs"))
		if (w != nil) != c.runsPasses {
			t.Errorf("%s with %q: got %+v", c.file, c.text, w)
		}
		if w != nil && (!w.Holds(filepath.Join(repo.Dir, "afterword.db")) || w.Holds(filepath.Join(t.TempDir(), "afterword.db"))) {
			t.Errorf("%+v is wrong about what is in its checkout", w)
		}
		if proposes := strings.Contains(fmt.Sprint(setup.Routes(w)), "afterword propose"); proposes == c.runsPasses {
			t.Errorf("%s with %q: the advice is %v", c.file, c.text, setup.Routes(w))
		}
	}
}
