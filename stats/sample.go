package stats

// ControlsFor returns how many controls a study of so many edited pages can use. With that many, the site's movement
// adds a few percent to the effect's variance, and more would only cost time. Quiet pages say less, so it takes
// more of them: visits returns the last four weeks' of the page at a rank, or 0 if there are not so many.
func ControlsFor(edited int, visits func(rank int) int) int {
	busy := baseControls + controlsPerPage*edited
	needed := busy + busy*busyControl/max(visits(busy/2), 1)
	return max(min(needed, MaxControls), 3*edited)
}

// Sample returns at most limit of some pages, which are in order of falling visits: half the
// busiest, which show the site's movement best, and half spread evenly over the quieter ones.
func Sample[T any](ranked []T, limit int) []T {
	if len(ranked) <= limit {
		return ranked
	}
	chosen, half := make([]T, limit), limit/2
	copy(chosen, ranked[:half])
	for i := half; i < limit; i++ {
		chosen[i] = ranked[half+(i-half)*(len(ranked)-half)/(limit-half)]
	}
	return chosen
}
