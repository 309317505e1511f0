// Package lists holds the slice functions that gitwatch's packages share, and the standard library lacks.
package lists

// Filter returns a new slice of the items to keep.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// CommonEnds returns the length of the common prefix of a and b, and that of the common suffix of the rest.
func CommonEnds[T comparable](a, b []T) (prefix, suffix int) {
	n := min(len(a), len(b))
	for prefix < n && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < n && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}
