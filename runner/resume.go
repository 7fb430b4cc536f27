package runner

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"rocm-matrix/matrix"
)

// cellKey names a cell with its settings, whatever its image holds.
type cellKey struct{ name, variant, key string }

func cellKeyOf(result matrix.Result) cellKey { return cellKey{result.Name, result.Variant, result.Key} }

// candidates yields the recent runs of this shard, newest first, each with the positions of the cells that it has on these GPUs.
// Other sweeps may have come between, and all shards of a cluster may share one store.
func (s *sweep) candidates(cells []matrix.Cell) iter.Seq2[*matrix.Run, []int] {
	return func(yield func(*matrix.Run, []int) bool) {
		positions := map[cellKey]int{}
		for position, cell := range cells {
			for _, column := range s.fleet.columns {
				positions[cellKey{cell.Name, cell.Variant, s.key(cell, column[0].gpu)}] = position
			}
		}
		for run := range s.store.Recent() {
			if shard := s.options.Shard; shard != nil && (run.Shard == nil || run.Shard.Index != shard.Index || run.Shard.Count != shard.Count) {
				continue
			}
			var has []int
			for _, result := range run.Results {
				if position, ok := positions[cellKeyOf(result)]; ok && s.fleet.has(result.GPU) {
					has = append(has, position)
				}
			}
			if !yield(run, has) {
				return
			}
		}
	}
}

// sameFilter returns a run of the plan with this --only, from after the whole plan was last run:
// the latest with a cell that is still to be decided, or else just the latest.
func (s *sweep) sameFilter(cells []matrix.Cell) (latest *matrix.Run) {
	decided := map[cellKey]bool{}
	for run, has := range s.candidates(cells) {
		if len(has) > 0 && len(run.Only) == 0 {
			break
		}
		if len(has) == 0 || !slices.Equal(run.Only, s.options.Only) {
			continue
		}
		for _, result := range run.Results {
			cell := cellKeyOf(result)
			if result.Status == matrix.Untested && !decided[cell] {
				return run
			}
			decided[cell] = true
		}
		latest = cmp.Or(latest, run)
	}
	return latest
}

// resumable returns the latest run that has most of the chosen cells, which are in order.
func (s *sweep) resumable(cells []matrix.Cell, chosen []int) (*matrix.Run, error) {
	var best *matrix.Run
	most := -1
	for run, has := range s.candidates(cells) {
		slices.Sort(has)
		shared := slices.DeleteFunc(slices.Compact(has), func(position int) bool {
			_, found := slices.BinarySearch(chosen, position)
			return !found
		})
		if len(shared) > most {
			best, most = run, len(shared)
		}
		if most == len(chosen) {
			break
		}
	}
	switch shard := s.options.Shard; {
	case best != nil:
		return best, nil
	case shard != nil:
		return nil, fmt.Errorf("--resume: no recent run is of shard %d/%d", shard.Index, shard.Count)
	}
	return nil, fmt.Errorf("--resume: %w", errNoRuns)
}

// resume returns the task's own result from the resumed run. Its image may have been pruned since.
func (s *sweep) resume(t *task) (matrix.Result, bool) {
	for _, old := range s.resumed[t.key] {
		if id := t.image.known(); t.covers(old, old.Variant) && old.Image == t.cell.Image && (id == "" || id == old.ImageID) {
			return s.adopt(t, old), true
		}
	}
	return matrix.Result{}, false
}
