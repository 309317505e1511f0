package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"afterword/internal/model"
)

// maxFrontMatter bounds what is handed to a decoder; YAML's takes quadratic time in the number of keys.
const maxFrontMatter = 64 << 10

var byteOrderMark = []byte("\uFEFF")

// FrontMatter is the settings at the head of a file. It is nil if there are none.
type FrontMatter map[string]any

// Split divides a file into its YAML, TOML or JSON front matter and its body. If
// the front matter is broken, Split returns the error together with the
// "key: value" lines that can still be read.
func Split(content []byte) (front FrontMatter, body []byte, err error) {
	content = bytes.TrimPrefix(content, byteOrderMark)
	head, body, decode := cutFrontMatter(content)
	if decode == nil {
		return nil, content, nil
	}
	if len(head) > maxFrontMatter {
		return salvage(head[:maxFrontMatter]), body, fmt.Errorf("front matter is over %d kB", maxFrontMatter>>10)
	}
	fields := map[string]any{}
	if err := decode(head, &fields); err != nil || fields == nil {
		return salvage(head), body, err
	}
	return fields, body, nil
}

// cutFrontMatter returns a nil decoder if there is no front matter.
func cutFrontMatter(content []byte) (head, body []byte, decode func([]byte, any) error) {
	first, rest := cutLine(bytes.TrimLeft(content, "\r\n"))
	var closer string
	switch string(bytes.TrimSpace(first)) {
	case "---":
		closer, decode = "---", yaml.Unmarshal
	case "+++":
		closer, decode = "+++", toml.Unmarshal
	default:
		return cutJSON(content)
	}
	for body = rest; len(body) > 0; {
		head = rest[:len(rest)-len(body)]
		var line []byte
		if line, body = cutLine(body); string(bytes.TrimRight(line, " \t\r")) == closer {
			return head, body, decode
		}
	}
	return nil, nil, nil
}

func cutJSON(content []byte) (head, body []byte, decode func([]byte, any) error) {
	var object json.RawMessage
	if !bytes.HasPrefix(content, []byte("{")) || json.NewDecoder(bytes.NewReader(content)).Decode(&object) != nil {
		return nil, nil, nil
	}
	return object, content[len(object):], json.Unmarshal
}

var field = regexp.MustCompile(`^(\s*)([\w-]+)\s*[:=]\s*(.*?)\s*$`)

// salvage reads two levels of keys line by line. The usual fault is an unquoted colon in a value.
func salvage(head []byte) FrontMatter {
	front := FrontMatter{}
	var section map[string]any
	for line := range bytes.Lines(head) {
		m := field.FindStringSubmatch(string(line))
		switch {
		case m == nil:
		case m[1] == "" && m[3] == "":
			section = map[string]any{}
			front[m[2]] = section
		case m[1] == "":
			front[m[2]], section = strings.Trim(m[3], `"'`), nil
		case section != nil:
			section[m[2]] = strings.Trim(m[3], `"'`)
		}
	}
	return front
}

// String returns the scalar under a path of keys as text, or "" if there is none.
func (f FrontMatter) String(keys ...string) string {
	var value any = map[string]any(f)
	for _, key := range keys {
		section, _ := value.(map[string]any)
		value = section[key]
	}
	return scalar(value)
}

// scalar returns a value as text, or "" if it is a list or a map.
func scalar(value any) string {
	switch v := value.(type) {
	case nil, map[string]any, map[any]any, []any:
		return ""
	case time.Time:
		return v.Format(time.RFC3339)
	default:
		return strings.TrimSpace(model.Storable(fmt.Sprint(v)))
	}
}

func (f FrontMatter) route() model.Route {
	cascade, _ := f["cascade"].(map[string]any)
	hidesBelow := cascade["target"] == nil && cascade["_target"] == nil && FrontMatter(cascade).hidden()
	return model.Route{
		FrontMatter: f != nil,
		Slug:        f.String("slug"),
		ID:          f.String("id"),
		URL:         f.String("url"),
		Permalink:   f.String("permalink"),
		Title:       f.String("title"),
		Date:        f.String("date") + f.String("date", "created"),
		Categories:  f.categories(),
		Draft:       f.String("draft") == "true",
		Hidden:      f.hidden() || hidesBelow && f.render() == "",
		HidesBelow:  hidesBelow,
		KeepNumbers: f.String("parse_number_prefixes") == "false",
	}
}

func (f FrontMatter) render() string {
	return f.String("build", "render") + f.String("_build", "render")
}

func (f FrontMatter) hidden() bool {
	render := f.render()
	return f.String("published") == "false" || f.String("headless") == "true" ||
		render == "never" || render == "link" || render == "false"
}

func (f FrontMatter) categories() string {
	names := strings.Fields(f.String("category") + " " + f.String("categories"))
	list, _ := f["categories"].([]any)
	size := 0
	for _, item := range list { // YAML's aliases let a short list stand for a vast one
		name := scalar(item)
		if size += len(name); size > maxFrontMatter {
			break
		}
		names = append(names, name)
	}
	return strings.Join(names, "/")
}
