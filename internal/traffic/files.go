package traffic

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"afterword/internal/traffic/export"
	"afterword/internal/traffic/tally"
	"afterword/internal/userpath"
)

func readFiles(ctx context.Context, s Settings, r Request) (Batch, error) {
	paths, digest, err := s.listFiles(r.Zone)
	if err != nil {
		return Batch{}, err
	}
	t := tally.New()
	summary, err := export.Read(ctx, paths, export.Options{Columns: s.columns(), DateOrder: s.DateOrder, Zone: r.Zone}, t)
	if err != nil {
		return Batch{}, err
	}
	hosts := s.hosts()
	result, err := t.Result(tally.Hosts{Named: hosts})
	if err == nil && len(result.Traffic.Days) == 0 {
		err = errors.New(strings.Join(append([]string{"no visits to any page"}, result.Warnings...), ": "))
	}
	if err != nil {
		return Batch{}, fmt.Errorf("%s: %w", s.File, err)
	}
	if result.Host != "" {
		hosts = []string{result.Host}
	}
	state := State{Series: s.fileSeries(summary.Format, hosts, r.Have), Version: Version, Format: summary.Format, Files: digest}
	return Batch{
		State: state, Recounted: summary.Timed && r.Have.Version != Version,
		Traffic: result.Traffic, Covered: result.Covered, Partial: result.Partial, Timed: summary.Timed,
		Warnings: append(summary.Warnings, result.Warnings...),
	}, nil
}

// fileSeries names the files' counts. Newer code may recognise the same files as another format,
// and that must not part them from their history, so only a change since this code last read them counts.
func (s Settings) fileSeries(format export.Format, hosts []string, have State) string {
	before, after, _ := strings.Cut(s.series("file "+filepath.Base(s.File)+" (FORMAT)", hosts), "(FORMAT)")
	sameFiles := strings.HasPrefix(have.Series, before+"(") && strings.HasSuffix(have.Series, ")"+after)
	if sameFiles && (have.Version != Version || have.Format == format) {
		return have.Series
	}
	return fmt.Sprintf("%s(%s)%s", before, format, after)
}

// listFiles returns the files to read, and a digest that changes when reading them could give something else.
func (s Settings) listFiles(zone *time.Location) (paths []string, digest string, err error) {
	if paths, err = s.findFiles(); err != nil {
		return nil, "", err
	}
	digest, err = fingerprint(paths, fmt.Sprintf("%q %#v %q %q", s.series(filepath.Base(s.File), s.hosts()), s.columns(), s.DateOrder, zone))
	return paths, digest, err
}

// findFiles takes File as a name if there is such a file, and otherwise as a glob.
func (s Settings) findFiles() ([]string, error) {
	file := userpath.Resolve(s.Dir, s.File)
	if _, err := os.Stat(file); err == nil || !strings.ContainsAny(s.File, "*?[{") {
		return []string{file}, nil
	}
	folder, pattern := doublestar.SplitPattern(filepath.ToSlash(s.File))
	folder = userpath.Resolve(s.Dir, folder+"/")
	paths, err := doublestar.Glob(os.DirFS(folder), pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden())
	if err != nil {
		return nil, fmt.Errorf("traffic file %s: %w", s.File, err)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("traffic file %s: no file matches", file)
	}
	slices.Sort(paths)
	for i, path := range paths {
		paths[i] = filepath.Join(folder, path)
	}
	return paths, nil
}

// fingerprint covers the files' names, sizes and times, and opens none.
func fingerprint(paths []string, settings string) (string, error) {
	digest := sha256.New()
	fmt.Fprintln(digest, settings)
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return "", fmt.Errorf("traffic file %s: %w", path, errors.Unwrap(err))
		}
		if !info.Mode().IsRegular() {
			return "", fmt.Errorf("traffic file %s is a folder or a pipe: name a file, or several with a glob such as exports/*.csv", path)
		}
		fmt.Fprintln(digest, info.Name(), info.Size(), info.ModTime().UnixNano())
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil)), nil
}
