package bench

import (
	"fmt"
	"iter"
	"math"

	"afterword/internal/model"
)

const (
	skills = 24
	// Skills start work once the pages have a past to be compared with.
	quietDays = 60
	// restDays is how long a skill would rather leave a page alone after a material change.
	restDays = 45
)

// A commit is a message and the files that it writes.
type commit struct {
	day     model.Day
	message string
	files   []file
}

type file struct{ path, text string }

func (c *commit) write(p *page) { c.files = append(c.files, file{p.file(), p.text()}) }

// history yields the site's commits, the skills' and the others each spread evenly over the days.
func (s *Site) history() iter.Seq[commit] {
	return func(yield func(commit) bool) {
		if !yield(s.firstCommit()) {
			return
		}
		edits, others := 0, 0
		for i := range s.Days {
			day := firstDay + model.Day(i)
			for ; others*s.Days < (s.Commits-s.Edits-1)*(i+1); others++ {
				if !yield(s.otherCommit(day)) {
					return
				}
			}
			for ; edits*(s.Days-quietDays) < s.Edits*(i+1-quietDays); edits++ {
				if !yield(s.skillEdit(day, edits%skills)) {
					return
				}
			}
		}
	}
}

func skillName(n int) string { return fmt.Sprint("docs-skill-", n) }

func (s *Site) firstCommit() commit {
	c := commit{day: firstDay - 365, message: "Import the docs", files: []file{{"mkdocs.yml", "site_name: Generated docs\n"}}}
	for n := range skills {
		text := fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n", skillName(n), words(s.rng, 12))
		c.files = append(c.files, file{".agents/skills/" + skillName(n) + "/SKILL.md", text})
	}
	for _, p := range s.pages {
		c.write(p)
	}
	return c
}

// skillEdit rewrites one to three pages or, on a crowded site, up to twenty.
func (s *Site) skillEdit(day model.Day, skill int) commit {
	c := commit{day: day, message: fmt.Sprintf("Improve %s\n\nSkill: %s", words(s.rng, 4), skillName(skill))}
	most, pick := 3, s.restedPage
	if s.Crowded {
		most, pick = 20, s.anyPage
	}
	for range 1 + s.rng.IntN(most) {
		p := pick(day)
		p.rewrite(s.rng, day)
		c.write(p)
	}
	return c
}

// anyPage picks a page as readers do: the busiest of 2,000 about one time in ten.
func (s *Site) anyPage(model.Day) *page {
	return s.pages[int(math.Pow(float64(len(s.pages)), s.rng.Float64()))-1]
}

// restedPage favours busy pages, as skills do.
func (s *Site) restedPage(day model.Day) (p *page) {
	for range 20 {
		u := s.rng.Float64()
		if p = s.pages[int(u*u*float64(len(s.pages)))]; day-p.rewritten > restDays {
			break
		}
	}
	return p
}

// otherCommit is a change to code (30%), a rewrite of a page (5%), or a word on each of one to three pages.
func (s *Site) otherCommit(day model.Day) commit {
	c := commit{day: day, message: fmt.Sprintf("Update %s\n\n%s.", words(s.rng, 4), words(s.rng, 25))}
	switch kind := s.rng.IntN(100); {
	case kind < 30:
		c.files = []file{{fmt.Sprintf("src/part%d/file%d.js", s.rng.IntN(20), s.rng.IntN(20)), "// " + words(s.rng, 300) + "\n"}}
	case kind < 35:
		p := s.pages[s.rng.IntN(len(s.pages))]
		p.rewrite(s.rng, day)
		c.write(p)
	default:
		for range 1 + s.rng.IntN(3) {
			p := s.pages[s.rng.IntN(len(s.pages))]
			p.touchUp(s.rng)
			c.write(p)
		}
	}
	return c
}
