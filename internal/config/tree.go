package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
)

// A tree is settings as they are read, before they have types.
type tree = map[string]any

// decode lays each layer over the one before, and fills target. A key that
// is missing or blank has its value in defaults. It may change the layers.
func decode(target any, defaults tree, layers ...tree) error {
	v, merged := viper.New(), tree{}
	for key, value := range defaults {
		v.SetDefault(key, value)
	}
	for _, layer := range layers {
		overlay(merged, expandShorthand(layer))
	}
	if err := v.MergeConfigMap(merged); err != nil {
		return err
	}
	return unmarshal(v, target)
}

// sourceKeys are the settings that each name one source of counts.
var sourceKeys = []string{"traffic", "search"}

// expandShorthand turns `traffic: PATH` into the map that it is short for, so that other keys can join it.
func expandShorthand(settings tree) tree {
	for _, key := range sourceKeys {
		if file, short := settings[key].(string); short {
			settings[key] = tree{"file": file}
		}
	}
	return settings
}

// overlay merges maps, and replaces other values. Viper's own merge would silently drop a value laid over a map.
func overlay(base, layer tree) {
	for key, value := range layer {
		under, onMap := base[key].(tree)
		if over, isMap := value.(tree); onMap && (isMap || value == nil) {
			overlay(under, over)
		} else {
			base[key] = value
		}
	}
}

// unmarshal fills target, and refuses a key that it has no place for.
func unmarshal(v *viper.Viper, target any) error {
	var seen mapstructure.Metadata
	err := v.Unmarshal(target, viper.DecodeHook(convert), func(c *mapstructure.DecoderConfig) { c.Metadata = &seen })
	if problem, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
		return fmt.Errorf("%s: %w", problem.Name(), problem.Unwrap())
	}
	if len(seen.Unused) > 0 {
		return fmt.Errorf("unknown setting %q", slices.Min(seen.Unused))
	}
	return err
}

var variable = regexp.MustCompile(`\$\{[A-Za-z_]\w*\}`)

// An environment fills in ${NAME}, and remembers the names that had no value.
type environment struct{ unset []string }

// expand returns a copy of t with its variables filled in. Only parsed values
// are expanded, so a variable's text is never read as YAML.
func (e *environment) expand(t tree) tree {
	t = maps.Clone(t)
	for key, value := range t {
		t[key] = e.expandValue(value)
	}
	return t
}

func (e *environment) expandValue(value any) any {
	switch value := value.(type) {
	case string:
		return variable.ReplaceAllStringFunc(value, e.lookUp)
	case tree:
		return e.expand(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = e.expandValue(item)
		}
		return items
	}
	return value
}

func (e *environment) lookUp(reference string) string {
	name := strings.Trim(reference, "${}")
	value := os.Getenv(name)
	if value == "" { // CI passes a missing secret as an empty one
		e.unset = append(e.unset, name)
	}
	return value
}

func (e *environment) err() error {
	if len(e.unset) == 0 {
		return nil
	}
	slices.Sort(e.unset)
	return fmt.Errorf("not set in the environment: %s", strings.Join(slices.Compact(e.unset), ", "))
}

// nest turns dotted keys, such as "pages.prefix", into a tree.
func nest[T any](flat map[string]T) tree {
	v := viper.New()
	for _, key := range slices.Sorted(maps.Keys(flat)) { // "pages" before "pages.prefix", which adds to it
		v.Set(key, flat[key])
	}
	return v.AllSettings()
}
