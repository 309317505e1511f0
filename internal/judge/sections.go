package judge

import (
	"slices"
	"strings"

	"afterword/stats"
)

// widestSection is the share of the controls over which a folder is the site's own prefix, and no section of it.
const widestSection = 2.0 / 3

// setSections turns each page's folder into its section. What can pass for an edit's effect is the drift of the deepest
// folder that holds most of its pages, so the sections are the folders of that depth, whose movement shows how large it is.
func setSections(study *stats.Study) {
	depth, held := 1, map[string]int{}
	for _, p := range study.Edited {
		for d := 2; d <= depthOf(p.Section); d++ {
			folder := cutFolder(p.Section, d)
			if held[folder]++; 2*held[folder] > len(study.Edited) {
				depth = max(depth, d)
			}
		}
	}
	for onePrefix(study.Controls, depth) {
		depth++
	}
	for _, pages := range [][]stats.Page{study.Edited, study.HeldOut, study.Controls} {
		for i := range pages {
			pages[i].Section = cutFolder(pages[i].Section, depth)
		}
	}
}

// onePrefix reports whether most pages are in folders below a single one of some depth.
func onePrefix(pages []stats.Page, depth int) bool {
	below := map[string]float64{}
	return slices.ContainsFunc(pages, func(p stats.Page) bool {
		folder := cutFolder(p.Section, depth)
		if folder != p.Section {
			below[folder]++
		}
		return below[folder] > widestSection*float64(len(pages))
	})
}

func depthOf(folder string) int { return strings.Count(strings.TrimSuffix(folder, "/"), "/") }

// cutFolder returns a folder's ancestor at a depth, or the folder itself if it is no deeper.
func cutFolder(folder string, depth int) string {
	for range depthOf(folder) - depth {
		folder = folder[:strings.LastIndexByte(folder, '/')]
	}
	return folder
}
