package document

import "path"

// Included is the set of base names of the files that documents include. Such a
// file is shown to readers, although it is no document itself.
type Included map[string]bool

// Add records the references that a file makes, if it is a document.
func (n Included) Add(file string, references []string) {
	if len(references) > 0 && Is(file) {
		for _, reference := range references {
			n[path.Base(reference)] = true
		}
	}
}

// Has reports whether file is included, and is no document. An import may leave out the extension.
func (n Included) Has(file string) bool {
	name := path.Base(file)
	return (n[name] || n[name[:len(name)-len(path.Ext(name))]]) && !Is(file)
}
