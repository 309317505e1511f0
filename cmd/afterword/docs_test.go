package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"afterword/internal/config"
	"afterword/internal/testing/sitetest"
)

const readme = "../../README.md"

// manual returns the text of the README, each page of docs and the skill, by file.
func manual(t *testing.T) map[string]string {
	files, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, file := range append(files, readme, "../../skills/afterword/SKILL.md") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		pages[file] = string(text)
	}
	return pages
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func blocks(language, text string) []string { return captures("(?s)```"+language+"\n(.*?)```", text) }

// commandLines returns the arguments of each call of afterword in some lines of shell.
func commandLines(script string) (lines [][]string) {
	for _, line := range captures(`(?m)(?:^ *|\| )afterword ([^#|>\n]*)`, script) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

func TestTheReadmeLeadsToAVerdict(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Edit(90, "No label", -10, 1, 2, 3)
	if err := os.Rename(site.Export(0, 200), filepath.Join(site.Repo.Dir, "traffic.csv")); err != nil {
		t.Fatal(err)
	}
	var printed string
	for _, args := range commandLines(strings.Join(blocks("sh", manual(t)[readme]), "")) {
		printed = newShell(t, site.Repo.Dir).run(args...)
	}
	wantText(t, printed, "1 edit: 1 improved")
}

func TestTheReadmeQuotesTheDemo(t *testing.T) {
	t.Parallel()
	quoted := strings.NewReplacer("**", "", "`", "", "\\", " >").Replace(strings.Join(captures(`(?m)^> (.*)`, manual(t)[readme]), " "))
	// The commit's hash depends on the date.
	wantText(t, strings.ReplaceAll(newShell(t, t.TempDir()).run("demo"), "\n", " "), regexp.MustCompile(`Commit \w+`).Split(quoted, -1)...)
}

func TestEveryExampleCommandIsUnderstood(t *testing.T) {
	var script string
	for _, text := range manual(t) {
		script += strings.Join(blocks("sh", text), "")
	}
	for _, cmd := range new(app).rootCommand().Commands() {
		script += cmd.Example + "\n"
	}
	for _, args := range commandLines(script) {
		cmd, rest, err := new(app).rootCommand().Find(args)
		if err == nil {
			err = cmd.ParseFlags(rest)
		}
		if err == nil {
			err = cmd.ValidateRequiredFlags()
		}
		if err != nil {
			t.Errorf("afterword %s: %v", strings.Join(args, " "), err)
		}
	}
}

func TestEveryExampleConfigLoads(t *testing.T) {
	for file, text := range manual(t) {
		for _, block := range blocks("yaml", text) {
			for _, name := range captures(`\$\{(\w+)\}`, block) {
				t.Setenv(name, plausibleValue(name))
			}
			path := filepath.Join(t.TempDir(), "afterword.yaml")
			if err := os.WriteFile(path, wholeConfig(t, block), 0o666); err != nil {
				t.Fatal(err)
			}
			if _, err := config.Load(path); err != nil {
				t.Errorf("%s: %v\n%s", file, err, block)
			}
		}
	}
}

func plausibleValue(variable string) string {
	switch {
	case strings.HasSuffix(variable, "_WEBHOOK"):
		return "https://example.com/hook"
	case strings.HasSuffix(variable, "_URL"):
		return "postgres://example.com/db"
	case strings.HasSuffix(variable, "_SECRET"):
		return sitetest.Secret
	}
	return "123456:a-token-of-some-length"
}

// wholeConfig completes an example, which may be a whole file or only some of a site's keys.
func wholeConfig(t *testing.T, example string) []byte {
	type keys = map[string]any
	var given keys
	if err := yaml.Unmarshal([]byte(example), &given); err != nil {
		t.Fatalf("%v\n%s", err, example)
	}
	complete := func(some keys) keys {
		site := keys{"name": "docs", "repo": ".", "traffic": keys{"file": "traffic.csv"}}
		maps.Copy(site, some)
		return site
	}
	if sites, ok := given["sites"].([]any); ok {
		for i, site := range sites {
			sites[i] = complete(site.(keys))
		}
	} else if !regexp.MustCompile(`(?m)^(database|schedule|listen|api_tokens|site_defaults|sites_query):`).MatchString(example) {
		given = keys{"sites": []keys{complete(given)}}
	}
	text, err := yaml.Marshal(given)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for file, text := range manual(t) {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, "")
		for _, link := range captures(`\]\(([^):]*)\)`, prose) {
			if err := follow(file, link); err != nil {
				t.Errorf("%s links to %s: %v", file, link, err)
			}
		}
	}
}

func follow(from, link string) error {
	target, anchor, _ := strings.Cut(link, "#")
	if target != "" {
		from = filepath.Join(filepath.Dir(from), target)
	}
	if _, err := os.Stat(from); err != nil || anchor == "" {
		return err
	}
	text, err := os.ReadFile(from)
	for _, heading := range captures(`(?m)^#+ (.*)`, strings.ToLower(string(text))) {
		if strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading, ""), " ", "-") == anchor {
			return nil
		}
	}
	return errors.Join(err, fmt.Errorf("no heading is %s", anchor))
}
