package stats

// ControlsFor returns how many controls a study of so many edited pages can use. With that many, the
// site's movement adds a few percent to the effect's variance, and more would only cost time.
func ControlsFor(edited int) int {
	return max(min(baseControls+controlsPerPage*edited, MaxControls), 3*edited)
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
