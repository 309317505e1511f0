package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/prometheus/procfs"
)

type arguments = map[string]string

// A server is the ID of a process that answers calls.
type server int

// spent returns the server's cost since it started.
func (s server) spent(b *testing.B) cost {
	process, err := procfs.NewProc(int(s))
	must(b, err)
	stat, err := process.Stat()
	must(b, err)
	status, err := process.NewStatus()
	must(b, err)
	return cost{time.Duration(stat.CPUTime() * float64(time.Second)), int(status.VmHWM / 1024)}
}

// measure times a call, with the arguments that prepare returns each time off the clock.
func (s server) measure(b *testing.B, prepare func(*testing.B) arguments, call func(arguments)) {
	before := s.spent(b)
	for b.Loop() {
		b.StopTimer()
		args := prepare(b)
		b.StartTimer()
		call(args)
	}
	after := s.spent(b)
	cost{after.cpu - before.cpu, after.peak}.report(b)
}

// An operation is what a tool and a call of the API both do. One with no tool is the API's alone.
type operation struct {
	name, tool, method, path string
	prepare                  func(*testing.B) arguments
}

func (s subject) operations() []operation {
	fixed := func(args arguments) func(*testing.B) arguments { return func(*testing.B) arguments { return args } }
	drafted := func(b *testing.B) arguments { return arguments{"skill": skillName(0), "patch": s.draft(b)} }
	const impact = "get_page_diff_impact"
	return []operation{
		{"edit", impact, http.MethodGet, "/v1/impact", fixed(arguments{"sha": s.edit.Commits[0]})},
		{"commit", impact, http.MethodGet, "/v1/impact", fixed(arguments{"sha": s.commit})},
		{"list", impact, http.MethodGet, "/v1/impact", fixed(arguments{})},
		{"skills", "get_skill_scorecard", http.MethodGet, "/v1/skills", fixed(arguments{})},
		{"edits", "", http.MethodGet, "/v1/edits", fixed(arguments{})},
		{"edits-of-page", "", http.MethodGet, "/v1/edits", fixed(arguments{"page": s.edit.Pages[0]})},
		{"one-edit", "", http.MethodGet, "/v1/edits/" + s.edit.ID, fixed(arguments{})},
		{"proposals", "", http.MethodGet, "/v1/proposals", fixed(arguments{})},
		{"plan", "plan_edit", http.MethodPost, "/v1/plans", fixed(arguments{"skill": skillName(0)})},
		{"preview", "preview_edit", http.MethodPost, "/v1/previews", drafted},
		{"propose", "propose_edit", http.MethodPost, "/v1/proposals", drafted},
		{"name-edit", "", http.MethodPost, "/v1/edits", fixed(arguments{"skill": skillName(0), "sha": s.commit})},
	}
}

func (s subject) timeTools(b *testing.B) {
	cmd := s.afterword.command(b, s.today(s.afterword.path, "mcp")...)
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(b.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	must(b, err)
	defer session.Close()
	for _, o := range s.operations() {
		if o.tool == "" {
			continue
		}
		b.Run("mcp-"+o.name, func(b *testing.B) {
			server(cmd.Process.Pid).measure(b, o.prepare, func(args arguments) {
				result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: o.tool, Arguments: args})
				if must(b, err); result.IsError {
					b.Fatal(result.Content[0])
				}
			})
		})
	}
}

func (s subject) timeAPI(b *testing.B) {
	worker, address := s.startWorker(b)
	for _, o := range s.operations() {
		b.Run("api-"+o.name, func(b *testing.B) {
			worker.measure(b, o.prepare, func(args arguments) { request(b, o.method, "http://"+address+o.path, args) })
		})
	}
}

// startWorker returns once the worker's first pass is over.
func (s subject) startWorker(b *testing.B) (worker server, address string) {
	cmd := s.afterword.command(b, s.afterword.path, "worker", "--log-format", "json")
	logs, err := cmd.StderrPipe()
	must(b, err)
	must(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // the benchmark's context has killed it by then
	var event struct{ Message, Listen, Error string }
	for lines := bufio.NewScanner(logs); event.Message != "pass done"; {
		if !lines.Scan() || event.Error != "" {
			b.Fatalf("the worker failed: %+v", event)
		}
		must(b, json.Unmarshal(lines.Bytes(), &event))
	}
	return server(cmd.Process.Pid), event.Listen
}

func request(b *testing.B, method, address string, args arguments) {
	var body []byte
	var err error
	if method == http.MethodGet {
		query := url.Values{}
		for name, value := range args {
			query.Set(name, value)
		}
		address += "?" + query.Encode()
	} else {
		body, err = json.Marshal(args)
		must(b, err)
	}
	r, err := http.NewRequestWithContext(b.Context(), method, address, bytes.NewReader(body))
	must(b, err)
	r.Header.Set("Authorization", "Bearer "+apiToken)
	reply, err := http.DefaultClient.Do(r)
	must(b, err)
	defer reply.Body.Close()
	if text, err := io.ReadAll(reply.Body); err != nil || reply.StatusCode != http.StatusOK {
		b.Fatalf("%s: %v: %s", reply.Status, err, text)
	}
}
