package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"afterword/internal/document"
	"afterword/internal/fault"
	"afterword/internal/redirect"
)

const (
	fetchTimeout = 10 * time.Second // for an index and all its skills' files
	maxFetched   = 200              // of those files
	fetchers     = 8
)

// client follows redirects, as code hosts need for raw files.
var client = &http.Client{CheckRedirect: redirect.Check}

// remote reads an index at a URL, and its skills' own files for their modes.
func (l *loader) remote(address string) {
	ctx, cancel := context.WithTimeout(l.ctx, fetchTimeout)
	defer cancel()
	content, err := fetch(ctx, address)
	var entries []entry
	if err == nil {
		entries, err = parseIndex(content)
	}
	if err != nil {
		l.warn(publicPart(address), err)
		return
	}
	var group errgroup.Group
	group.SetLimit(fetchers)
	failures := make([]error, min(len(entries), maxFetched))
	for i := range failures {
		// An index is someone else's file, so it may not name another server to be asked.
		if server(entries[i].RawURL) == server(address) {
			group.Go(func() error {
				failures[i] = entries[i].fetchMode(ctx)
				return failures[i]
			})
		}
	}
	if group.Wait() != nil {
		l.warn(publicPart(address), cmp.Or(failures...))
	}
	for _, e := range entries {
		if l.checkName(publicPart(address), e.Name) {
			l.add(e.skill())
		}
	}
}

func (e *entry) fetchMode(ctx context.Context) error {
	content, err := fetch(ctx, e.RawURL)
	front, _, broken := document.Split(content)
	e.Mode = cmp.Or(front.String("metadata", "mode"), e.Mode)
	if err = cmp.Or(err, broken); err != nil {
		return fmt.Errorf("the raw_url of %s: %w", e.Name, err)
	}
	return nil
}

func fetch(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fault.WithoutAddress(err)
	}
	response, err := client.Do(request)
	if err != nil { // it quotes a garbled reply, which may echo the request
		return nil, errors.New(strings.ReplaceAll(fault.WithoutAddress(err).Error(), request.URL.RequestURI(), "/…"))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readLimited(response.Body)
}

// server returns a URL's scheme and host, or "" if it is malformed.
func server(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// publicPart returns a URL without what may be secret in it.
func publicPart(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "an index URL"
	}
	if path.Ext(u.Path) != ".json" { // no file's name, so perhaps a token
		return server(address) + "/…"
	}
	return server(address) + "/…/" + path.Base(u.Path)
}
