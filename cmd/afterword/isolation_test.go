//go:build unix

package main

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"afterword/internal/testing/sitetest"
)

func TestQuestionsAboutAHangingSiteStarveNothingElse(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		fetch := addStuckSite(t, site)
		appendConfig(t, site, "api_tokens: [{token: "+apiToken+"}]")
		w := sh.with(everySecond, "AFTERWORD_SITE_TIMEOUT=3s").start("worker")
		w.await(1, "pass done", "docs")

		var calls sync.WaitGroup
		var refused atomic.Int64
		for range 40 {
			calls.Go(func() {
				if status, _ := w.call("/v1/impact?site=stuck&sha=abcdef12", ""); status == http.StatusTooManyRequests {
					refused.Add(1)
				}
			})
		}
		awaitCount(t, "the calls past the bound are refused", &refused, 8)
		for path, body := range map[string]string{
			"/v1/impact?site=docs&window_days=28&sha=" + site.Repo.Head(): "",
			"/v1/edits": `{"site": "stuck", "skill": "intros", "sha": "abcdef12"}`,
		} {
			if status, reply := w.call(path, body); status != http.StatusOK {
				t.Errorf("%s: %d %s", path, status, reply)
			}
		}
		w.await(len(w.lines("pass done", "docs"))+2, "pass done", "docs")
		if failures := w.lines("pass failed", "docs"); len(failures) > 0 {
			t.Errorf("got %+v", failures)
		}
		fetch.open()
		calls.Wait()
		w.stop()
	})
}
