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

// A fileSet is the files that the settings name, and how to read them.
type fileSet struct {
	key      string // of the settings
	name     string // as in the settings
	paths    []string
	options  export.Options
	hosts    []string
	settings string // all that bears on reading them
	digest   string // changes when reading them could give something else
}

// A fileRead is what a fileSet holds.
type fileRead struct {
	tally.Result
	summary    export.Summary
	checkpoint Checkpoint
}

func readFiles(ctx context.Context, s Settings, r Request) (Batch, error) {
	files, err := s.listFiles(r.Zone)
	if err != nil {
		return Batch{}, err
	}
	read, ok := files.readAppended(ctx, r)
	if !ok {
		if read, err = files.readWhole(ctx); err != nil {
			return Batch{}, err
		}
	}
	hosts, format, timed := files.hosts, read.summary.Format, read.summary.Timed
	if read.Host != "" {
		hosts = []string{read.Host}
	}
	return Batch{
		State:   State{Series: s.fileSeries(format, hosts, r.Have), Version: Version, Format: format, Files: files.digest, Checkpoint: read.checkpoint},
		Traffic: read.Traffic, Covered: read.Covered, Partial: read.Partial, Warnings: read.Warnings,
		Timed: timed, Recounted: timed && r.Have.Version != Version,
	}, nil
}

func (f fileSet) readWhole(ctx context.Context) (fileRead, error) {
	t := tally.New()
	summary, err := export.Read(ctx, f.paths, f.options, t)
	if errors.Is(err, export.ErrDateOrder) {
		err = fmt.Errorf("%w, or set %s.date_order to dmy or mdy", err, f.key)
	}
	if err != nil {
		return fileRead{}, err
	}
	read, err := f.result(summary, t)
	if err == nil {
		f.addCheckpoint(&read)
	}
	return read, err
}

func (f fileSet) result(summary export.Summary, t *tally.Tally) (fileRead, error) {
	result, err := t.Result(tally.Hosts{Key: f.key, Named: f.hosts})
	if err == nil && len(result.Traffic.Days) == 0 {
		err = errors.New(strings.Join(append([]string{"no visits to any page"}, result.Warnings...), ": "))
	}
	if err != nil {
		return fileRead{}, fmt.Errorf("%s: %w", f.name, err)
	}
	result.Warnings = slices.Concat(summary.Warnings, result.Warnings)
	return fileRead{Result: result, summary: summary}, nil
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

func (s Settings) listFiles(zone *time.Location) (f fileSet, err error) {
	f = fileSet{key: s.key(), name: s.File, hosts: s.hosts(), options: export.Options{Columns: s.columns(), DateOrder: s.DateOrder, Zone: zone}}
	f.settings = fmt.Sprintf("%q %#v %q %q", s.series(filepath.Base(s.File), f.hosts), s.columns(), s.DateOrder, zone)
	if f.paths, err = s.findFiles(); err == nil {
		f.digest, err = fingerprint(f.paths, f.settings)
	}
	return f, err
}

// isUnchanged reports whether nothing has written to the files since they were listed.
func (f fileSet) isUnchanged() bool {
	digest, err := fingerprint(f.paths, f.settings)
	return err == nil && digest == f.digest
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
