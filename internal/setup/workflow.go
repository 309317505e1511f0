package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"afterword/gitwatch"
)

// workflowFiles are where the forges keep a repository's CI jobs.
var workflowFiles = []string{".github/workflows/*.y*ml", ".gitea/workflows/*.y*ml", ".forgejo/workflows/*.y*ml", ".gitlab-ci.yml"}

var runsPass = regexp.MustCompile(`(?m)^[^#\n]*\bafterword["']?[ \t]+run\b`)

// A Workflow is a CI job that runs a repository's passes. It has a database of its own, and serves no API.
type Workflow struct {
	Checkout string
	File     string // within the checkout
}

// FindWorkflow looks in the checkouts that hold some folders, and returns nil if none has one.
func FindWorkflow(dirs ...string) *Workflow {
	for _, dir := range dirs {
		checkout := gitwatch.CheckoutOf(dir)
		if checkout == "" {
			continue
		}
		files := os.DirFS(checkout)
		for _, pattern := range workflowFiles {
			names, _ := fs.Glob(files, pattern) // the patterns are valid
			for _, name := range names {
				if text, err := fs.ReadFile(files, name); err == nil && runsPass.Match(text) {
					return &Workflow{checkout, name}
				}
			}
		}
	}
	return nil
}

// Holds reports whether a path is in the checkout, where nothing that the workflow does not commit outlives a job.
func (w *Workflow) Holds(path string) bool {
	return gitwatch.CheckoutOf(filepath.Dir(path)) == w.Checkout
}
