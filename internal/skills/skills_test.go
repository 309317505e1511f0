package skills

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

type files = gittest.Files

func saved(t *testing.T, f files) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, f.FS()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func described(text string) string { return "---\ndescription: " + text + "\n---\n" }

// expect loads a catalog, and wants each warning to hold the matching piece of text.
func expect(t *testing.T, s Sources, want []model.Skill, wantWarnings ...string) {
	t.Helper()
	got, warnings, err := Load(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !slices.EqualFunc(warnings, wantWarnings, strings.Contains) {
		t.Errorf("warnings are %q, want %q", warnings, wantWarnings)
	}
}

func TestAgentSkills(t *testing.T) {
	expect(t, Sources{Tree: files{
		".agents/skills/a/SKILL.md":            "\uFEFF---\r\nname: A\r\ndescription: >\r\n  Two\r\n  lines\r\nmetadata:\r\n  mode: Audit\r\n---\r\n",
		".agents/skills/a/examples/x/SKILL.md": described("part of a"),
		".claude/skills/b/SKILL.md":            described("named by its folder"),
		".astracode/skills/c/SKILL.md":         "---\ndescription: long\nmetadata: {short-description: short, short-description-ru: кратко}\n---\n",
		"skills/category/d/SKILL.md":           described(`"no \e[31m colour"`),
	}.FS()}, []model.Skill{
		{Name: "a", Description: "Two lines", Mode: "audit"},
		{Name: "b", Description: "named by its folder"},
		{Name: "c", Description: "short", DescriptionRU: "кратко"},
		{Name: "d", Description: "no [31m colour"},
	})
}

func TestInterfaceFiles(t *testing.T) {
	const skill = "---\ndescription: long\nmetadata: {short-description: short, short-description-ru: кратко}\n---\n"
	expect(t, Sources{Tree: files{
		"skills/new/SKILL.md":              skill,
		"skills/new/agents/astracode.yaml": "interface: {display_name: New, short_description: shown, short_description_ru: видно}",
		"skills/new/agents/openai.yaml":    "interface: {display_name: Older}",
		"skills/old/SKILL.md":              skill,
		"skills/old/agents/openai.yaml":    "interface: {display_name: Old, short_description: shown}",
	}.FS()}, []model.Skill{
		{Name: "new", DisplayName: "New", Description: "shown", DescriptionRU: "видно"},
		{Name: "old", DisplayName: "Old", Description: "shown", DescriptionRU: "кратко"},
	})
}

const docsbookIndex = `{"schema_version": 1, "skills": [
	{"name": "a", "description": "listed", "mode": "authoring", "raw_url": "https://example.invalid/o/r/main/odd/place/SKILL.md"},
	{"name": "b", "description": "listed", "mode": "audit"}]}`

func TestDocsbookIndex(t *testing.T) {
	expect(t, Sources{Tree: files{"index.json": docsbookIndex, "odd/place/SKILL.md": "---\nmetadata: {mode: refactor}\n---\n"}.FS()},
		[]model.Skill{{Name: "a", Description: "listed", Mode: "refactor"}, {Name: "b", Description: "listed", Mode: "audit"}})
	expect(t, Sources{Tree: files{"index.json": `["some other program's"]`}.FS()}, nil)
}

func TestArcRegistry(t *testing.T) {
	expect(t, Sources{Tree: files{
		"skills/_registry.json": `{"skills": [{"name": "a", "description": "first", "category": ["x"]}, {"name": "b", "description": "second"}]}`,
		"skills/a/skill.md":     "# A",
		"skills/library/b.md":   "# B",
		"skills/library/c.md":   "# Not registered",
	}.FS()}, []model.Skill{{Name: "a", Description: "first"}, {Name: "b", Description: "second"}, {Name: "c"}})
}

func TestTheMoreLocalSkillWins(t *testing.T) {
	at := func(place string, names ...string) files {
		f := files{}
		for _, name := range names {
			f[".claude/skills/"+name+"/SKILL.md"] = described(place)
		}
		return f
	}
	expect(t, Sources{WorkTree: saved(t, at("checkout", "a")), Tree: at("branch", "a", "b").FS(), Home: saved(t, at("home", "a", "b", "c"))},
		[]model.Skill{{Name: "a", Description: "checkout"}, {Name: "b", Description: "branch"}, {Name: "c", Description: "home"}})
}

func TestLinkedSkillsAreFollowedButNotForEver(t *testing.T) {
	home := saved(t, files{"store/a/SKILL.md": described("linked"), "skills/README.md": ""})
	for name, target := range map[string]string{"a": "../store/a", "loop": "."} {
		if err := os.Symlink(target, filepath.Join(home, "skills", name)); err != nil {
			t.Skip(err)
		}
	}
	expect(t, Sources{Home: home}, []model.Skill{{Name: "a", Description: "linked"}})
}

func TestLocations(t *testing.T) {
	dir := saved(t, files{"mine/a/SKILL.md": described("beside the config"), "list.json": docsbookIndex, "one/SKILL.md": described("alone")})
	home := saved(t, files{"kept/d/SKILL.md": described("at home"), "skills/unread/SKILL.md": described("")})
	t.Setenv("HOME", home)
	expect(t, Sources{
		Dir:       dir,
		Home:      home,
		Tree:      files{"tools/c/SKILL.md": described("on the branch"), "skills/unread/SKILL.md": described("")}.FS(),
		Locations: []string{"./mine/", filepath.Join(dir, "list.json"), "tools", "~/kept", "one/SKILL.md", "absent"},
	}, []model.Skill{
		{Name: "a", Description: "beside the config"}, {Name: "b", Description: "listed", Mode: "audit"},
		{Name: "c", Description: "on the branch"}, {Name: "d", Description: "at home"}, {Name: "one", Description: "alone"},
	}, "absent: no such folder or file")
}

func TestBrokenFilesAreNamedOnce(t *testing.T) {
	broken := files{
		"skills/_registry.json":             "{",
		"skills/bare/SKILL.md":              "# Bare",
		"skills/colon/SKILL.md":             "---\ndescription: Use when: asked\nmetadata:\n  mode: audit\n---\n",
		"skills/face/SKILL.md":              described("kept"),
		"skills/face/agents/astracode.yaml": "interface: [",
		"skills/face/agents/openai.yaml":    strings.Repeat("#", maxInterface+1),
		"skills/huge/SKILL.md":              strings.Repeat("x", maxFile+1),
		"skills/long/SKILL.md":              "---\nname: " + strings.Repeat("x", model.MaxSkillName+1) + "\n---\n",
	}
	expect(t, Sources{Tree: broken.FS(), WorkTree: saved(t, broken)},
		[]model.Skill{{Name: "bare"}, {Name: "colon", Description: "Use when: asked", Mode: "audit"}, {Name: "face", Description: "kept"}},
		"skills/_registry.json: not an index", "skills/bare/SKILL.md: no front matter", "skills/colon/SKILL.md: broken front matter",
		"skills/face/agents/astracode.yaml: yaml", "skills/face/agents/openai.yaml: over the limit",
		"skills/huge/SKILL.md: over the limit", "skills/long/SKILL.md: a skill's name")
}

func TestIndexAtAURL(t *testing.T) {
	server := httptest.NewServer(http.FileServerFS(files{
		"list.json": docsbookIndex, "later.json": `{"schema_version": 2, "skills": []}`, "huge.json": strings.Repeat(" ", maxFile+1),
	}.FS()))
	at := func(name string) Sources { return Sources{Locations: []string{server.URL + "/" + name}} }
	expect(t, at("list.json"), []model.Skill{{Name: "a", Description: "listed", Mode: "authoring"}, {Name: "b", Description: "listed", Mode: "audit"}})
	expect(t, at("absent.json"), nil, "absent.json: the server answered 404")
	expect(t, at("later.json"), nil, "later.json: schema_version is 2")
	expect(t, at("huge.json"), nil, "huge.json: over the limit")

	server.Close()
	address := strings.Replace(server.URL, "://", "://me:hunter2@", 1) + "/hunter2/list.json?token=hunter2"
	if _, warnings, _ := Load(t.Context(), Sources{Locations: []string{address}}); len(warnings) != 1 || strings.Contains(warnings[0], "hunter2") {
		t.Errorf("want one warning, without the secret: %q", warnings)
	}
}

func TestOnlyTheIndexsOwnServerIsAskedForModes(t *testing.T) {
	tree := files{"a.md": "---\nmetadata: {mode: audit}\n---\n"}.FS()
	own, other := httptest.NewServer(http.FileServerFS(tree)), httptest.NewServer(http.FileServerFS(tree))
	defer own.Close()
	defer other.Close()
	tree["list.json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"skills": [
		{"name": "a", "mode": "listed", "raw_url": "%[1]s/a.md"},
		{"name": "b", "mode": "listed", "raw_url": "%[2]s/a.md"},
		{"name": "c", "mode": "listed", "raw_url": "%[1]s/absent.md"}]}`, own.URL, other.URL)}
	expect(t, Sources{Locations: []string{own.URL + "/list.json"}},
		[]model.Skill{{Name: "a", Mode: "audit"}, {Name: "b", Mode: "listed"}, {Name: "c", Mode: "listed"}},
		"list.json: the raw_url of c: the server answered 404")
}

func TestARedirectDoesNotPassOnTheIndexsURL(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"skills": [{"name": "a", "description": %q}]}`, r.Referer())
	}))
	defer other.Close()
	own := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer own.Close()
	expect(t, Sources{Locations: []string{own.URL + "/list.json?token=hunter2"}}, []model.Skill{{Name: "a"}})
}

func TestEndlessRedirectsEnd(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/again", http.StatusFound))
	defer server.Close()
	expect(t, Sources{Locations: []string{server.URL + "/list.json"}}, nil, "list.json: too many redirects")
}

func TestSkillsAreSoughtThreeFoldersDown(t *testing.T) {
	tree := files{"skills/a/b/near/SKILL.md": described("found"), "skills/a/b/c/far/SKILL.md": described("too deep")}.FS()
	expect(t, Sources{Tree: tree}, []model.Skill{{Name: "near", Description: "found"}})
}

func TestAWarningHidesAPathThatNamesNoFile(t *testing.T) {
	if got := publicPart("https://example.com/catalog/hunter2"); got != "https://example.com/…" {
		t.Errorf("got %s", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(docsbookIndex, "---\nname: a\n---\n", "interface: {display_name: A}")
	f.Fuzz(func(t *testing.T, index, skill, face string) {
		tree := files{"skills/index.json": index, "skills/a/SKILL.md": skill, "skills/a/agents/openai.yaml": face}.FS()
		catalog, _, _ := Load(t.Context(), Sources{Tree: tree})
		for _, s := range catalog {
			if all := s.Name + s.DisplayName + s.Description + s.DescriptionRU + s.Mode; s.Name == "" || all != model.OneLine(model.Storable(all)) {
				t.Errorf("unfit to store or show: %+v", s)
			}
		}
	})
}
