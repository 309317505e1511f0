package skills

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"afterword/internal/testing/gittest"
)

func TestEndlessAndOversizedCatalogsAreRefused(t *testing.T) {
	looping := gittest.New(t)
	looping.CommitLoopingLinks("skills", 200)
	large, text := files{}, described("large")+strings.Repeat("x", 3<<20)
	for i := range 30 {
		large[fmt.Sprintf("skills/s%d/SKILL.md", i)] = text
	}
	var listed []string
	for i := range maxSkills + 1 {
		listed = append(listed, fmt.Sprintf(`{"name": "s%d"}`, i))
	}
	for want, s := range map[string]Sources{
		"over 200000 files": {WorkTree: looping.Dir},
		"over 64 MB":        {Tree: large.FS()},
		"over 10000 skills": {Tree: files{"index.json": `{"skills": [` + strings.Join(listed, ",") + "]}"}.FS()},
	} {
		if _, _, err := Load(t.Context(), s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestALoadThatIsCutShortGivesNoCatalog(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Load(ctx, Sources{Tree: files{"skills/a/SKILL.md": described("a")}.FS()}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
