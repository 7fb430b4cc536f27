package runner

import (
	"context"
	"slices"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
)

// trialsOf returns a task for each change that may mend a result, if the sweep tries fixes.
func (s *sweep) trialsOf(t *task, result *matrix.Result) []*task {
	if !s.options.TryFixes || t.cell.Repeat > 1 {
		return nil
	}
	var trials []*task
	for _, cell := range verdict.Trials(t.cell, *result) {
		trial := s.newTask(t.sweeping, cell, t.position, t.column, t.image)
		trial.mends = result
		trials = append(trials, trial)
	}
	return trials
}

// owesTrial reports whether an earlier result has a trial that is still to run, and so needs its image.
func (s *sweep) owesTrial(t *task, result matrix.Result) bool {
	return slices.ContainsFunc(s.trialsOf(t, &result), func(trial *task) bool {
		_, done := s.earlier(trial)
		return !done
	})
}

// unconfirmed reports whether fixes are to be tried on an earlier run's failure that may not show again.
func (s *sweep) unconfirmed(t *task, result matrix.Result) bool {
	return doubt(result) != "" && t.image.known() != "" && s.owesTrial(t, result)
}

// confirm runs a failed cell again unchanged, since any fix would seem to mend a fault that comes and goes.
func (s *sweep) confirm(ctx context.Context, t *task, on *device, log *cellLog, failed *matrix.Result) {
	log.note("matrix: running it again unchanged, before any fix is tried")
	s.emit(matrix.Progress{Index: t.index, Phase: matrix.Retrying})
	if again, _ := s.attempt(ctx, t, on, log, true); cleared(again) {
		failed.Flag(matrix.Intermittent)
	}
}

// tryFixes adds a decided task's trials to the sweep.
func (s *sweep) tryFixes(t *task) {
	trials := s.trialsOf(t, &t.result)
	for _, trial := range trials {
		pending := s.pending(trial)
		// One step, so that listeners get the indexes in order.
		s.emitting.Lock()
		s.mu.Lock()
		trial.index = len(s.run.Results)
		s.run.Results = append(s.run.Results, pending)
		s.mu.Unlock()
		s.listener(matrix.Added{Index: trial.index, Result: pending})
		s.emitting.Unlock()
		s.enlist(trial)
	}
	if len(trials) > 0 && !t.image.detain(trials) {
		s.helpers.Go(func() { s.release(trials) })
	}
}
