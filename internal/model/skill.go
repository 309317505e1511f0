package model

// MaxSkillName is how many characters a skill's name may have.
const MaxSkillName = 64

// A Skill is a catalog's entry.
type Skill struct {
	Name          string // in lower case
	DisplayName   string
	Description   string
	DescriptionRU string
	Mode          string
}

// Audit reports whether the skill is meant only to read and report.
func (s Skill) Audit() bool { return s.Mode == "audit" }

// Describe returns the skill's description in a site's language.
func (s Skill) Describe(language string) string {
	if language == "ru" && s.DescriptionRU != "" {
		return s.DescriptionRU
	}
	return s.Description
}

// A Catalog is the skills that a site knows.
type Catalog []Skill

// Find returns the first skill of that name, or a bare one if the catalog has none.
func (c Catalog) Find(name string) Skill {
	for _, s := range c {
		if s.Name == name {
			return s
		}
	}
	return Skill{Name: name}
}
