package report

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"rocm-matrix/internal/files"
	"rocm-matrix/matrix"
	"rocm-matrix/matrix/report/internal/doc"
)

// Site is a markdown page with the files that hold it and its charts. Nothing is written until Save.
type Site struct {
	Page  []byte
	files map[string][]byte
}

// Publish returns the page of the runs, for the marked part of a file, with its
// charts in a folder. Either may be empty; with no file, links start from the working directory.
func Publish(file, charts string, runs ...*matrix.Run) (*Site, error) {
	document := newPage(byAge(runs)).document(false)
	site := &Site{files: map[string][]byte{}}
	link := ""
	if charts != "" {
		var err error
		if link, err = relative(filepath.Dir(file), charts); err != nil {
			return nil, err
		}
		for _, figure := range doc.Figures(document) {
			site.files[filepath.Join(charts, figure.Name)] = figure.SVG
		}
	}
	site.Page = doc.Markdown(document, link)
	if file == "" {
		return site, nil
	}
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if site.files[file], err = splice(old, site.Page); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return site, nil
}

func relative(from, to string) (string, error) {
	from, fromErr := filepath.Abs(from)
	to, toErr := filepath.Abs(to)
	if err := errors.Join(fromErr, toErr); err != nil {
		return "", err
	}
	return filepath.Rel(from, to)
}

// Stale returns the files that Save would change.
func (s *Site) Stale() []string {
	return only(slices.Sorted(maps.Keys(s.files)), func(path string) bool {
		old, err := os.ReadFile(path)
		return err != nil || !bytes.Equal(old, s.files[path])
	})
}

// Save replaces each stale file atomically. It keeps a file's mode, and writes through a symbolic link.
func (s *Site) Save() error {
	for _, path := range s.Stale() {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil { // the umask decides
			return err
		}
		if err := files.Write(path, s.files[path], 0o666); err != nil {
			return fmt.Errorf("write %s: %w", path, err)
		}
	}
	return nil
}
