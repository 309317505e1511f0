package skills

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// Limits of one load. Links that loop make a small folder endless.
const (
	maxEntries  = 200_000  // files and folders listed or looked for
	maxBytes    = 64 << 20 // of files read
	maxSkills   = 10_000
	maxWarnings = 100
)

// A budget stops a load, by cancelling its context, once it has passed a limit.
type budget struct {
	ctx            context.Context
	cancel         context.CancelCauseFunc
	entries, bytes int
}

func (b *budget) refuse(limit int, unit string) {
	b.cancel(fmt.Errorf("skills: the catalog has over %d %s; look for symbolic links that loop, or name its folders in the skills setting", limit, unit))
}

func (b *budget) spend(entries, bytes int) error {
	if b.entries += entries; b.entries > maxEntries {
		b.refuse(maxEntries, "files and folders")
	}
	if b.bytes += bytes; b.bytes > maxBytes {
		b.refuse(maxBytes>>20, "MB of files")
	}
	return context.Cause(b.ctx)
}

func (b *budget) readDir(r root, dir string) ([]fs.DirEntry, error) {
	if info, err := b.stat(r, dir); err != nil || !info.IsDir() { // a link may lead to a pipe, which would never open
		return nil, err
	}
	entries, err := fs.ReadDir(r, dir)
	if err != nil {
		return nil, err
	}
	return entries, b.spend(len(entries), 0)
}

func (b *budget) stat(r root, file string) (fs.FileInfo, error) {
	if err := b.spend(1, 0); err != nil {
		return nil, err
	}
	return fs.Stat(r, file)
}

func (b *budget) read(r root, file string) ([]byte, error) {
	info, err := b.stat(r, file)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	if err := b.spend(0, int(min(info.Size(), maxFile))); err != nil {
		return nil, err
	}
	f, err := r.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readLimited(f)
}
