package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"rocm-matrix/internal/files"
	"rocm-matrix/matrix"
)

// begin saves a run as it will stand if nothing more is saved.
func (s *Store) begin(run matrix.Run) error {
	for i := range run.Results {
		if result := &run.Results[i]; result.Status == "" {
			result.Verdict = untested(matrix.Cancelled, "the run ended before this cell did", `Finish it with "matrix run --resume".`).Verdict
		}
	}
	if err := os.MkdirAll(filepath.Join(s.folder(run.ID), "results"), 0o700); err != nil {
		return err
	}
	return Save(filepath.Join(s.folder(run.ID), "run.json"), &run)
}

func (s *Store) record(id string, index int, result matrix.Result) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(s.folder(id), "results", fmt.Sprintf("%06d.json", index)), data, 0o644)
}

func (s *Store) finish(run *matrix.Run) (path string, err error) {
	path = filepath.Join(s.folder(run.ID), "run.json")
	if err := Save(path, run); err != nil {
		return "", err
	}
	return path, os.RemoveAll(filepath.Join(s.folder(run.ID), "results"))
}

var unsafeInFileName = regexp.MustCompile(`[^\w.+-]+`)

// createLog returns a new log file, and its path within the store.
func (s *Store) createLog(id string, index int, cell matrix.Cell) (io.WriteCloser, string, error) {
	name := fmt.Sprintf("%d-%.100s.log", index, unsafeInFileName.ReplaceAllString(cell.Name+"-"+cell.Variant, "_"))
	path := filepath.Join("runs", id, name)
	file, err := os.OpenFile(filepath.Join(s.dir, path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return file, path, err
}

// Save writes a run to a file, whole or not at all.
func Save(path string, run *matrix.Run) error {
	var text bytes.Buffer
	if err := run.Write(&text); err != nil {
		return err
	}
	return files.Write(path, text.Bytes(), 0o644)
}
