package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"afterword/internal/model"
)

// medianBlocks gives the median page about 6 kB, and one in a hundred over 30 kB.
const medianBlocks = 18

var vocabulary = strings.Fields(`the a to of and in is you for that with it your on can this be as or by an if are from when use set run
	file server project build option default value command package version request user token cache install configure create update
	delete return error field list name path folder key account deploy release branch environment variable module plugin setting
	database query index record message queue worker job schedule limit timeout retry network address port certificate permission`)

// A page is a Markdown file with front matter, headings, prose, lists and code.
type page struct {
	url, title, description string
	blocks                  []string
	rewritten               model.Day // when it last changed materially
}

func newPage(url string, rng *rand.Rand) *page {
	p := &page{url: url, title: words(rng, 5), description: words(rng, 18)}
	for i := range 4 + int(medianBlocks*math.Exp(0.8*rng.NormFloat64())) {
		p.blocks = append(p.blocks, block(rng, i))
	}
	return p
}

// block returns a page's i'th block. The first is prose.
func block(rng *rand.Rand, i int) string {
	switch i % 7 {
	case 1:
		return "## " + words(rng, 3)
	case 3:
		return fmt.Sprintf("```sh\nacme %s\nacme %s\n```", words(rng, 5), words(rng, 6))
	case 5:
		return fmt.Sprintf("- **%s**: %s\n- `%s`: %s", words(rng, 2), words(rng, 12), words(rng, 1), words(rng, 12))
	}
	return fmt.Sprintf("%s.\n%s, [%s](../%s.md).\n%s.", words(rng, 20), words(rng, 16), words(rng, 3), words(rng, 1), words(rng, 20))
}

func words(rng *rand.Rand, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = vocabulary[rng.IntN(len(vocabulary))]
	}
	return strings.Join(picked, " ")
}

func (p *page) file() string { return "docs" + p.url + ".md" }

func (p *page) text() string {
	return fmt.Sprintf("---\ntitle: %s\ndescription: %s\n---\n\n%s\n", p.title, p.description, strings.Join(p.blocks, "\n\n"))
}

func (p *page) retitle(rng *rand.Rand) { p.title = words(rng, 5) }

// rewrite makes a material change: a new title, a new description, or a new first third.
func (p *page) rewrite(rng *rand.Rand, day model.Day) {
	p.rewritten = day
	switch rng.IntN(3) {
	case 0:
		p.retitle(rng)
	case 1:
		p.description = words(rng, 18)
	default:
		for i := range len(p.blocks) / 3 {
			p.blocks[i] = block(rng, i)
		}
	}
}

// touchUp changes one word of prose.
func (p *page) touchUp(rng *rand.Rand) {
	i := 7 * rng.IntN(1+(len(p.blocks)-1)/7)
	prose := strings.Split(p.blocks[i], " ")
	at := rng.IntN(10)
	p.blocks[i] = strings.Join(slices.Replace(prose, at, at+1, fmt.Sprint(words(rng, 1), rng.IntN(100))), " ")
}
