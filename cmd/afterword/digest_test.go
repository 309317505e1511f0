//go:build unix

package main

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

// The worst time to die is after the post and before its record.
func TestADigestSurvivesKills(t *testing.T) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		site, sh, _ := winningSite(t)
		sh = sh.with("AFTERWORD_DATABASE=" + address)
		site.Edit(140, "Skill: later", -12, 10, 11, 12)
		site.Config(fmt.Sprintf("notify: [{digest: weekly, webhook: {url: %q, secret: %q}}]", site.Hook.URL, sitetest.Secret))
		sh.run("run", "--now", sitetest.Date(89))

		posted := make(chan struct{})
		site.Hook.Answer(func(_ http.ResponseWriter, r *http.Request) {
			posted <- struct{}{}
			<-r.Context().Done()
		})
		for _, day := range []int{151, 152, 204} { // a Monday, the next day, and after the later edit is measured
			p := sh.start("run", "--now", sitetest.Date(day))
			eventually(t, "the digest is posted", func() bool {
				select {
				case <-posted:
					return true
				default:
					return false
				}
			})
			p.signal(syscall.SIGKILL)
			p.wait()
		}
		site.Hook.Answer(nil)
		for _, day := range []int{205, 206, 207, 208, 214} {
			sh.run("run", "--now", sitetest.Date(day))
		}
		digests, repeats := distinct(t, site.Hook.Posts())
		told := map[string]int{}
		for _, digest := range digests {
			for _, e := range decode[[]wire.Edit](t, string(digest.Data.Edits)) {
				told[e.Skill]++
			}
		}
		if len(digests) != 2 || repeats != 3 || fmt.Sprint(told) != "map[later:1 titles:1]" {
			t.Errorf("%d digests and %d repeats told of %v", len(digests), repeats, told)
		}
	})
}
