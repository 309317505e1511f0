package proposal

import (
	"fmt"
	"strings"
	"testing"

	"afterword/internal/model"
)

func TestApplyGivesUpOnAPatchThatHasLostItsContext(t *testing.T) {
	for blocks, want := range map[int]bool{maxFuzzy: true, maxFuzzy + 1: false} {
		header := fmt.Sprintf("--- a.md\n+++ a.md\n@@ -1,%d +1,%[1]d @@\n", 2*blocks)
		parsed, err := parsePatch(header + strings.Repeat(" lead\n-old\n+new\n", blocks))
		if err != nil {
			t.Fatal(err)
		}
		patched, ok := parsed[0].apply(strings.Repeat("other\nold\n", blocks))
		if ok != want || (patched == strings.Repeat("other\nnew\n", blocks)) != want {
			t.Errorf("%d blocks: applied = %v, giving %.40q", blocks, ok, patched)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("diff --git a/a.md b/b.md\nrename from a.md\nrename to b.md\nindex 1234567..89abcde 100644\n--- a/a.md\n+++ b/b.md\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n")
	f.Add("--- a.md\t2026-01-01\n+++ \"b\\303\\251.md\"\t2026-01-01\n@@ -0,0 +1 @@\n+漢字\n\\ No newline at end of file\n")
	f.Fuzz(func(t *testing.T, patch string) {
		parsed, err := parsePatch(patch)
		if (err == nil) != (len(parsed) > 0) {
			t.Fatalf("%d files and the error %v", len(parsed), err)
		}
		for _, file := range parsed {
			if file.path != model.Storable(file.path) {
				t.Errorf("the path %q cannot be stored", file.path)
			}
			file.apply("one\ntwo\n")
			if s, ok := file.grams(); ok && !s.compare(s.withContext, nil).landed() {
				t.Error("a patch is not like itself")
			}
		}
	})
}
