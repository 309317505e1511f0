package pages

import (
	"cmp"
	"slices"

	"afterword/internal/model"
)

// follow changes the prefix if a period shows that the site has moved, or that another copy of it shows the branch.
func (t *tracker) follow(p period) {
	var own, most prefixCount
	for _, c := range p.counts {
		most.visits, most.pages = max(most.visits, c.visits), max(most.pages, c.pages)
		if c.candidate == t.current {
			own = c
		}
	}
	others := slices.DeleteFunc(slices.Clone(p.counts), func(c prefixCount) bool {
		return c.candidate == t.current || c.pages < max(2, most.pages/3)
	})
	slices.SortFunc(others, func(a, b prefixCount) int { return cmp.Or(b.visits-a.visits, compareUsual(b.candidate, a.candidate)) })
	for _, c := range others {
		if t.tookOver(c, own, p.days) && t.moveTo(c.candidate, true) {
			return
		}
	}
	if better := t.published(t.current); better != t.current {
		t.change(better, true)
		return
	}
	usual := t.busiestVersion(t.current)
	for _, c := range others {
		if t.joined(c, most) && t.moveTo(c.candidate, false) {
			return
		}
		if !t.overtook(c, own, usual) {
			continue
		}
		if next := t.published(c.candidate); next != t.current {
			t.change(next, !next.left)
			return
		}
	}
}

// tookOver reports whether the site's prefix has all but lost its visits, and c has them.
// If c had visits of its own, only its gain counts: otherwise a broken analytics tag on the
// site would look like a move to whichever other prefix is busy.
func (t *tracker) tookOver(c, own prefixCount, days int) bool {
	due, gained := t.current.previous*float64(days), float64(c.visits)
	if c.rival || t.isTranslation(c.candidate) {
		gained -= c.previous * float64(days)
	}
	return due >= minDue && float64(own.visits) < due/10 && gained >= due/2
}

// joined reports whether c is a new address of the site, which is being served beside the old one.
func (t *tracker) joined(c, most prefixCount) bool {
	isNew := !c.rival && !c.used && !c.stale
	return isNew && !t.isCopy(c.candidate) && c.pages >= 3 && float64(c.visits) >= joinShare*float64(most.visits)
}

// overtook reports whether c has become far busier than the site, whose busiest version has so many usual visits.
func (t *tracker) overtook(c, own prefixCount, usual float64) bool {
	times := overtaking
	if t.isCopy(c.candidate) || t.isBase(t.current) {
		times = overtakingByCopy
	}
	return c.usual > float64(times)*usual && c.visits > times*own.visits
}

// isCopy reports whether c's name says that it is a translation or a version of the site.
func (t *tracker) isCopy(c *candidate) bool {
	return t.isTranslation(c) || c.kind == archived || t.current.isSibling(c.prefix)
}

func (t *tracker) isTranslation(c *candidate) bool {
	return languageOf(c.prefix) != languageOf(t.current.prefix)
}

// moveTo takes the version of c's site that shows the branch, and reports whether that is a change.
// If the present prefix is dead, it is not among the versions to choose from.
func (t *tracker) moveTo(c *candidate, dead bool) bool {
	from := t.current
	from.left = dead
	next := t.published(c)
	if from.left = false; next == from {
		return false
	}
	// It is a move unless the readers there are not those who were here.
	otherVersion := next != c && next.name != from.name
	t.change(next, otherVersion || !next.left && next.previous > 2*from.previous)
	return true
}

func (t *tracker) change(next *candidate, replaced bool) {
	t.former = append(t.former, model.FormerPrefix{Prefix: t.current.prefix, Until: t.day, Replaced: replaced})
	t.current.left = !replaced
	t.current, next.used, next.left = next, true, false
}

// published returns the version of c's site that shows the branch, even if it has no visits.
func (t *tracker) published(c *candidate) *candidate {
	t.spend(lookupSteps * len(t.active))
	busiest := t.busiestVersion(c)
	var best *candidate
	for _, other := range t.active {
		least := minVersionShare
		if other == t.current {
			least = keepVersionShare
		}
		if other.site != c.site || other.usual < least*busiest || (other.left || other.stale && other != t.current) && other != c {
			continue
		}
		if best == nil || cmp.Or(compareVersions(other.version, best.version, t.layout.Version), t.compareEquals(other, best, c)) > 0 {
			best = other
		}
	}
	switch named := t.layout.Version; {
	case best == nil:
		return c
	case best.name != "" && best.kind < development && named != "":
		return t.candidate(best.sibling(named))
	case best.kind == stable:
		return t.candidate(best.sibling(latestVersion))
	}
	return best
}

// compareEquals orders two versions of one rank: first the one that was asked about, then the one in use, then the busier.
func (t *tracker) compareEquals(a, b, asked *candidate) int {
	for _, preferred := range []*candidate{asked, t.current} {
		if a == preferred {
			return 1
		} else if b == preferred {
			return -1
		}
	}
	return compareUsual(a, b)
}

// busiestVersion returns the usual visits of the busiest version of c's site.
func (t *tracker) busiestVersion(c *candidate) (usual float64) {
	for _, other := range t.active {
		if other.site == c.site {
			usual = max(usual, other.usual)
		}
	}
	return usual
}
