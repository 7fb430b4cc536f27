package runner

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rocm-matrix/matrix"
)

// recentRuns is how far back --reuse and --only look.
const recentRuns = 50

var errNoRuns = errors.New(`no run has been saved yet; "matrix run" makes one`)

// Store is the folder of saved runs. A run is runs/ID/run.json, with its logs
// beside it. While it is under way, run.json has every cell as UNTESTED, and each
// result that is known is a file in results/. No file is ever half-written.
type Store struct{ dir string }

// OpenStore returns the user's store: MATRIX_STATE_DIR, or matrix in the XDG state folder.
func OpenStore() *Store {
	home, _ := os.UserHomeDir()
	state := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(cmp.Or(home, os.TempDir()), ".local", "state"))
	return &Store{dir: cmp.Or(os.Getenv("MATRIX_STATE_DIR"), filepath.Join(state, "matrix"))}
}

// newRunID returns an ID that sorts by time.
func newRunID(now time.Time) string {
	return now.UTC().Format("20060102-150405.000-") + strings.ToLower(rand.Text()[:4])
}

func (s *Store) folder(id string) string { return filepath.Join(s.dir, "runs", id) }

// ids returns the IDs of the runs, newest first.
func (s *Store) ids() []string {
	entries, _ := os.ReadDir(s.folder("")) // a store that is not there has no runs
	var ids []string
	for _, entry := range slices.Backward(entries) {
		ids = append(ids, entry.Name())
	}
	return ids
}

// latest returns the run that began last, finished or not.
func (s *Store) latest() (*matrix.Run, error) {
	for _, id := range s.ids() {
		if run, err := s.Load(id); !errors.Is(err, fs.ErrNotExist) {
			return run, err
		}
	}
	return nil, errNoRuns
}

// Recent yields the latest runs that can be read, newest first.
func (s *Store) Recent() iter.Seq[*matrix.Run] {
	return func(yield func(*matrix.Run) bool) {
		ids := s.ids()
		for _, id := range ids[:min(len(ids), recentRuns)] {
			if run, err := s.Load(id); err == nil && !yield(run) {
				return
			}
		}
	}
}

// lastStatuses returns, by name and variant, a cell's statuses in the last run that had it.
// One that was cancelled there also keeps the status that it had before.
func (s *Store) lastStatuses() map[[2]string][]matrix.Status {
	last, reachedIn := map[[2]string][]matrix.Status{}, map[[2]string]*matrix.Run{}
	for run := range s.Recent() {
		for _, result := range run.Results {
			cell := [2]string{result.Name, result.Variant}
			if later := reachedIn[cell]; later != nil && later != run {
				continue
			}
			if last[cell] = append(last[cell], result.Status); result.Cause != matrix.Cancelled {
				reachedIn[cell] = run
			}
		}
	}
	return last
}

// Load reads a run from a file, or from the store by its ID or as "latest".
func (s *Store) Load(ref string) (*matrix.Run, error) {
	if ref == "latest" {
		return s.latest()
	}
	path := ref
	if info, err := os.Stat(ref); err == nil && info.IsDir() {
		path = filepath.Join(ref, "run.json")
	} else if _, missing := os.Stat(s.folder(ref)); err != nil && missing == nil {
		path = filepath.Join(s.folder(ref), "run.json")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf(`%w; a run is a file from "matrix run --out", a saved run's ID, or "latest"`, err)
	}
	defer file.Close()
	run, err := matrix.ReadRun(file)
	// Only a finished run has its duration.
	if err == nil && run.Seconds == 0 && filepath.Base(filepath.Dir(path)) == run.ID {
		err = addResults(run, filepath.Join(filepath.Dir(path), "results"))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}

func addResults(run *matrix.Run, dir string) error {
	entries, _ := os.ReadDir(dir) // sorted, so trials keep their order
	planned := len(run.Results)
	for _, entry := range entries {
		var index uint
		if _, err := fmt.Sscanf(entry.Name(), "%d.json", &index); err != nil {
			continue // a file that was being written
		}
		var result matrix.Result
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err == nil {
			err = json.Unmarshal(data, &result)
		}
		switch {
		case err != nil:
			return err
		case index < uint(planned):
			run.Results[index] = result
		default:
			run.Results = append(run.Results, result)
		}
	}
	run.Tally()
	return nil
}

// Log returns a result's full log, if this store has it.
func (s *Store) Log(result matrix.Result) (string, error) {
	// A run can come from anywhere, so its paths must not lead out of the store.
	if !filepath.IsLocal(result.Log) {
		return "", fs.ErrNotExist
	}
	data, err := os.ReadFile(filepath.Join(s.dir, result.Log))
	return string(data), err
}
