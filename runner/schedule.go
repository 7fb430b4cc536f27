package runner

import (
	"context"
	"sync/atomic"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
)

// task is one cell on one column of GPUs.
type task struct {
	// index is its place in the run's results, and position its cell's in the whole plan.
	index, position int
	cell            matrix.Cell
	column          []*device
	image           *image
	key             string
	// mends is the result that a trial tries to mend.
	mends *matrix.Result
	// suspect is an earlier run's failure, which only needs confirming.
	suspect *matrix.Result

	// sweeping is the sweep's context; ctx also ends when this cell alone is cancelled.
	sweeping, ctx context.Context // it outlasts any one call
	stop          context.CancelFunc
	// claimed is set by whoever takes on deciding the task.
	claimed atomic.Bool
	// decided closes once result is set.
	decided chan struct{}
	result  matrix.Result
}

func (t *task) claim() bool { return t.claimed.CompareAndSwap(false, true) }

// enlist makes the sweep wait for a task, and has it decided at once if it is cancelled while it waits.
func (s *sweep) enlist(t *task) {
	s.open.Add(1)
	t.image.count(+1)
	s.mu.Lock()
	s.tasks[t.index] = t
	s.mu.Unlock()
	context.AfterFunc(t.ctx, func() {
		if t.claim() {
			s.decide(t, s.prevent(t, whyStopped(t.ctx)))
		}
	})
}

func (s *sweep) cancel(index int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.tasks[index]; t != nil {
		t.stop()
	}
}

// release queues tasks whose image is settled.
func (s *sweep) release(tasks []*task) {
	for _, t := range tasks {
		if !t.claimed.Load() {
			s.emit(matrix.Progress{Index: t.index, Phase: matrix.Queued})
		}
		select {
		case s.ready <- t:
		case <-t.decided:
		}
	}
}

// dispatch starts ready tasks in order, as seats come free.
func (s *sweep) dispatch(decided <-chan struct{}) {
	for {
		select {
		case <-decided:
			return
		case t := <-s.ready:
			if s.shortcut(t) {
				continue
			}
			s.seats.take()
			if !t.claim() {
				s.seats.leave()
				continue
			}
			on := s.assign(t)
			s.helpers.Go(func() {
				result := s.test(t, on)
				for result.Cause == matrix.GPUUnresponsive && s.move(t, &on) {
					result = s.test(t, on)
				}
				s.unassign(on)
				s.seats.leave()
				s.decide(t, result)
			})
		}
	}
}

// shortcut deals with a task that needs no container, and reports whether it did.
func (s *sweep) shortcut(t *task) bool {
	result, known := s.foregone(t)
	if known {
		if t.claim() {
			s.decide(t, result)
		}
		return true
	}
	twins := t.key + t.image.id
	leader := s.leaders[twins]
	if leader == nil || leader.gaveUp() {
		s.leaders[twins] = t
		return false
	}
	s.helpers.Go(func() {
		if <-leader.decided; leader.gaveUp() {
			s.release([]*task{t})
		} else if t.claim() {
			result := s.adopt(t, leader.result)
			result.Flag(matrix.SameImage)
			s.decide(t, result)
		}
	})
	return true
}

// gaveUp reports whether a task has ended with no verdict to share.
func (t *task) gaveUp() bool {
	select {
	case <-t.decided:
		return t.result.Status == matrix.Untested
	default:
		return false
	}
}

// foregone returns the result of a task whose image is absent, or that an earlier run has.
func (s *sweep) foregone(t *task) (matrix.Result, bool) {
	// A trial was not there to be settled with its original, whose image may be gone.
	if t.mends != nil {
		if result, ok := s.resume(t); ok {
			return result, true
		}
	}
	switch i := t.image; {
	case t.ctx.Err() != nil:
		return s.prevent(t, whyStopped(t.ctx)), true
	case i.err != nil:
		return s.unstarted(t, verdict.Observed{EngineError: i.err.Error()}), true
	case i.id == "":
		return s.prevent(t, &untested(matrix.ImageNotFound, notHeld(i.ref), `Build or pull it; "podman images" lists the names.`).Verdict), true
	}
	result, ok := s.earlier(t)
	if ok && s.unconfirmed(t, result) {
		t.suspect = &result
		return matrix.Result{}, false
	}
	return result, ok
}

// earlier returns a result of another run that the task may take.
func (s *sweep) earlier(t *task) (matrix.Result, bool) {
	if result, ok := s.resume(t); ok {
		return result, true
	}
	return s.reuse(t)
}

func (s *sweep) assign(t *task) *device {
	s.mu.Lock()
	defer s.mu.Unlock()
	on := idlest(t.column)
	on.load++
	return on
}

func (s *sweep) unassign(on *device) {
	s.mu.Lock()
	defer s.mu.Unlock()
	on.load--
}

// move takes a task from a GPU that has stopped answering to an equal one, and reports whether that one lives.
// Where only the cell's own output says that the GPU is lost, it stays, or it would be run for ever.
func (s *sweep) move(t *task, on **device) bool {
	if (*on).card.life.Err() == nil {
		return false
	}
	s.unassign(*on)
	*on = s.assign(t)
	return (*on).card.life.Err() == nil
}

// decide records a claimed task's result.
func (s *sweep) decide(t *task, result matrix.Result) {
	defer s.open.Done()
	defer t.image.count(-1)
	if t.mends != nil {
		result.Trial.Worked = verdict.Worked(*t.mends, result)
	}
	t.result = result
	s.mu.Lock()
	s.run.Results[t.index] = result
	s.mu.Unlock()
	// What was not measured now can be had again for nothing, and saving each would slow a reuse down.
	if result.Status != matrix.Untested && !reused(result) {
		s.complain("save a result", s.store.record(s.id, t.index, result))
	}
	s.emit(matrix.Decided{Index: t.index, Result: result})
	close(t.decided)
	t.stop()
	s.tryFixes(t)
}
