package report

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder to save the browser test's screenshots in")

// browser starts Chromium. chromedp turns off its sandbox only for root, who cannot start it otherwise.
func browser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("AFTERWORD_TEST_REQUIRE_BROWSER") != "" {
			t.Fatal("AFTERWORD_TEST_REQUIRE_BROWSER is set, and there is no chromium on PATH")
		}
		t.Skip("no chromium on PATH: install it to test the report in a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

// watch returns a function that lists the page's requests so far, with those that its policy blocked.
func watch(ctx context.Context, t *testing.T) func() []string {
	t.Helper()
	var mu sync.Mutex
	var seen []string
	err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			seen = append(seen, e.Request.URL)
		case *cdplog.EventEntryAdded:
			seen = append(seen, e.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

func run[T any](ctx context.Context, t *testing.T, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// A tab is a report that is open in a browser.
type tab struct {
	t   *testing.T
	ctx context.Context
	url string
}

// open serves a report on loopback, and shows it in a fresh page at an address within it.
func open(ctx context.Context, t *testing.T, address string, sites ...Site) tab {
	t.Helper()
	page := write(t, sites...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	t.Cleanup(server.Close)
	run(ctx, t, chromedp.EmulateViewport(1280, 800))
	run(ctx, t, chromedp.Navigate(server.URL+"/"+address))
	return tab{t, ctx, server.URL + "/"}
}

// prelude is what the tests' expressions may use. An element is in view if its top edge is on the screen, under nothing else.
const prelude = `
	var all = selector => [...document.querySelectorAll(selector)], one = selector => document.querySelector(selector);
	var shown = selector => all(selector).filter(e => e.checkVisibility());
	var inView = e => { const box = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 3)) };`

// eval returns an expression's value as text, once the page has dealt with the events so far.
func (b tab) eval(expression string) string {
	b.t.Helper()
	const settled = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`
	result, err := chromedp.Call(b.ctx, runtime.Evaluate, runtime.EvaluateParams{
		Expression: prelude + settled + `.then(() => String(` + expression + `))`, AwaitPromise: new(true),
	})
	if err != nil {
		b.t.Fatal(err)
	}
	if result.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, result.Result.Description)
	}
	var value string
	if err := json.Unmarshal(result.Result.Value, &value); err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b tab) want(expression string, want any) {
	b.t.Helper()
	if got := b.eval(expression); got != fmt.Sprint(want) {
		b.t.Errorf("%s\n got %s\nwant %v", expression, got, want)
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`one(%q).scrollIntoView({block: "center"})`, selector))
	run(b.ctx, b.t, chromedp.Click(chromedp.CSS(selector)))
}

// set fills in a field of the first filter.
func (b tab) set(field, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(one("form").elements.%s.value = %q, one("form").dispatchEvent(new Event("input")))`, field, value))
}

func (b tab) emulate(media emulation.SetEmulatedMediaParams) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
		b.t.Fatal(err)
	}
}

func screenshot(ctx context.Context, t *testing.T, name string) {
	t.Helper()
	if *screenshots == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(*screenshots, name), run(ctx, t, chromedp.FullScreenshot(100)), 0o644); err != nil {
		t.Fatal(err)
	}
}
