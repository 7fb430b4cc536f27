package runner

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/shards"
)

// chooseCells returns the positions of the cells that the shard and the filter leave.
func (o SweepOptions) chooseCells(cells []matrix.Cell, store *Store) ([]int, error) {
	positions := shards.Select(cells, o.Shard)
	if len(o.Only) == 0 {
		return positions, nil
	}
	kept := make([]bool, len(cells))
	for _, word := range o.Only {
		if err := o.keep(cells, store, word, kept); err != nil {
			return nil, fmt.Errorf("--only %s: %w", word, err)
		}
	}
	return slices.DeleteFunc(positions, func(position int) bool { return !kept[position] }), nil
}

// keep marks the cells that a word of --only stands for.
func (o SweepOptions) keep(cells []matrix.Cell, store *Store, word string, kept []bool) error {
	found := false
	for i, cell := range cells {
		if slices.ContainsFunc([]string{cell.Name, cell.Image, strings.TrimPrefix(cell.Image, "localhost/"), cell.Name + "/" + cell.Variant}, func(name string) bool {
			matches, _ := path.Match(word, name)
			return matches || name == word
		}) {
			kept[i], found = true, true
		}
	}
	status := matrix.Status(strings.ToUpper(word))
	switch {
	case found:
		return nil
	case status != "FAILED" && !slices.Contains(matrix.Statuses(), status):
		return errors.New(`it is no status, and matches no cell; "matrix plan" lists them`)
	}
	// The run that is resumed has changed the statuses by which it chose its cells.
	if run := o.Resume; run != nil && slices.Equal(run.Only, o.Only) {
		for i, cell := range cells {
			kept[i] = kept[i] || slices.ContainsFunc(run.Results, func(r matrix.Result) bool { return r.Name == cell.Name && r.Variant == cell.Variant })
		}
		return nil
	}
	last := store.lastStatuses()
	if len(last) == 0 {
		return errors.New("there is no earlier run to take statuses from")
	}
	for i, cell := range cells {
		kept[i] = kept[i] || slices.ContainsFunc(last[[2]string{cell.Name, cell.Variant}], func(had matrix.Status) bool {
			return had == status || status == "FAILED" && had != matrix.Pass
		})
	}
	return nil
}
