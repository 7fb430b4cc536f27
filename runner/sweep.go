package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/shards"
	"rocm-matrix/probes/protocol"
)

// SweepOptions say how to carry out a plan. The zero value runs every cell on each model of GPU.
type SweepOptions struct {
	// Jobs is how many containers run at once; 0 goes by the host's cores and free memory.
	Jobs int
	Pull PullPolicy
	// PullTimeout ends a pull that makes no progress for that long.
	PullTimeout time.Duration
	// Prune removes each image that this sweep pulled, after its cells.
	Prune bool
	// GPUs selects by ID, UUID, PCI address or target. With "each" among them, every cell runs on every GPU.
	GPUs []string
	// APU treats the GPUs as sharing memory and power with the CPU, even if they are not known to.
	APU bool
	// Only keeps the cells that match a name, a glob, or their status in the latest run.
	Only  []string
	Shard *matrix.Shard
	// TryFixes adds a cell for each change that may mend a result.
	TryFixes bool
	// Reuse takes results from recent runs where nothing that bears on them has changed.
	Reuse bool
	// Resume is a run of the same plan. The cells that it decided are not run again.
	Resume *matrix.Run
	// ResumeLatest takes the latest saved run of the same cells as Resume.
	ResumeLatest bool
	// Carry is an earlier run, whose results for cells outside the plan are kept in place.
	Carry *matrix.Run
}

// sweep is one plan being carried out.
type sweep struct {
	*Runner
	options SweepOptions
	store   *Store
	fleet   *fleet
	id      string
	seats   *seats
	// resumed holds earlier results by key; recent, by key and image ID.
	resumed map[string][]matrix.Result
	recent  map[string]matrix.Result
	// leaders, which only dispatch touches, holds the task that runs for each key and image ID.
	leaders map[string]*task

	ready chan *task
	// open counts undecided tasks; helpers, the goroutines that must end before the sweep does.
	open, helpers sync.WaitGroup

	pruning sync.Mutex

	emitting sync.Mutex
	listener func(matrix.Event)

	mu         sync.Mutex
	run        matrix.Run
	tasks      map[int]*task
	complaints map[string]bool
}

// Sweep runs a plan, and tells emit of each step, from one goroutine at a time.
// If ctx ends, the cells without a verdict are UNTESTED. It returns a run unless
// the options are wrong; beside a run, an error says that it could not be saved.
func (r *Runner) Sweep(ctx context.Context, plan matrix.Plan, options SweepOptions, emit func(matrix.Event)) (*matrix.Run, error) {
	began := time.Now()
	options.PullTimeout = cmp.Or(options.PullTimeout, defaultPullTimeout)
	s := &sweep{
		Runner: r, options: options, store: OpenStore(), listener: emit,
		id:    newRunID(began),
		tasks: map[int]*task{}, leaders: map[string]*task{}, complaints: map[string]bool{},
	}
	var err error
	if s.fleet, err = r.launcher.newFleet(options.GPUs, options.APU); err != nil {
		return nil, err
	}
	defer s.fleet.close()
	s.seats = newSeats(options.Jobs, r.launcher.host, s.fleet.apu != nil)
	tasks, images, err := s.layOut(ctx, plan, began)
	if err != nil {
		return nil, err
	}
	if !r.claim(s) {
		return nil, errors.New("a sweep is already under way")
	}
	defer r.claim(nil)
	s.carryOut(ctx, tasks, images)
	return s.finish(began)
}

// claim makes s the sweep under way, unless there is one; nil ends that.
func (r *Runner) claim(s *sweep) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s != nil && r.current != nil {
		return false
	}
	r.current = s
	return true
}

func (s *sweep) carryOut(ctx context.Context, tasks []*task, images []*image) {
	settled, problems := s.settle(tasks)
	var pulls []*image
	var refs []string
	for _, i := range images {
		needed := slices.ContainsFunc(i.tasks, func(t *task) bool { result, done := settled[t]; return !done || s.owesTrial(t, result) })
		if i.pulled = needed && s.wantsPull(ctx, i); i.pulled {
			pulls, refs = append(pulls, i), append(refs, i.ref)
		}
	}
	s.begin(len(tasks), settled, refs, problems)

	s.ready = make(chan *task, len(tasks))
	for _, t := range tasks {
		// A settled task is claimed first, so that a cancellation cannot take the place of its result.
		if _, done := settled[t]; done {
			t.claim()
		} else if !t.image.pulled {
			s.ready <- t
		}
		s.enlist(t)
	}
	inherited := s.inherit(ctx, images)
	// Only now, as their trials could fill the queue while no one reads it.
	for _, t := range tasks {
		if result, done := settled[t]; done {
			s.decide(t, result)
		}
	}
	fetching, stop := context.WithCancel(ctx)
	s.helpers.Go(func() { s.fetch(fetching, pulls, inherited) })
	decided := make(chan struct{})
	s.helpers.Go(func() { s.dispatch(decided) })
	s.open.Wait()
	for _, c := range s.fleet.cards {
		c.canary.dismiss()
	}
	stop()
	close(decided)
	s.helpers.Wait()
}

// begin announces the sweep and saves its first state.
func (s *sweep) begin(tasks int, settled map[*task]matrix.Result, pulls []string, problems []matrix.Problem) {
	s.emit(matrix.Planned{Run: s.copyOfRun(), Pulls: pulls})
	// What is resumed goes into the first file, so that a second kill cannot lose it.
	first := s.copyOfRun()
	for t, result := range settled {
		first.Results[t.index] = result
	}
	s.complain("save the run", s.store.begin(first))
	if s.options.Resume != nil {
		kept := 0
		for _, result := range settled {
			if result.Status != matrix.Untested {
				kept++
			}
		}
		s.emit(matrix.Notice{Text: fmt.Sprintf("Resuming: %d of %d cells are kept; the rest had no verdict, or their image, settings or GPU have changed.", kept, tasks)})
	}
	for _, problem := range problems {
		s.emit(matrix.Notice{Text: problem.Message + " " + problem.Fix})
	}
}

func (s *sweep) finish(began time.Time) (*matrix.Run, error) {
	run := s.copyOfRun()
	if slices.Contains(s.options.GPUs, "each") {
		flagOutliers(&run)
	}
	// Trials join in the order that their cells end; a saved run's order must not depend on that.
	shards.Order(run.Results)
	run.Seconds = protocol.Seconds(max(time.Since(began), time.Millisecond))
	path, err := s.store.finish(&run)
	s.emit(matrix.Finished{Run: run, Path: path})
	if err != nil {
		err = fmt.Errorf("save the run: %w", err)
	}
	return &run, err
}

func (s *sweep) copyOfRun() matrix.Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	run := s.run
	run.Hosts, run.Results = slices.Clone(run.Hosts), slices.Clone(run.Results)
	run.Tally()
	return run
}

func (s *sweep) emit(event matrix.Event) {
	s.emitting.Lock()
	defer s.emitting.Unlock()
	s.listener(event)
}

// complain tells, once, of a failure that the sweep goes on without.
func (s *sweep) complain(what string, err error) {
	if err == nil {
		return
	}
	s.mu.Lock()
	told := s.complaints[what]
	s.complaints[what] = true
	s.mu.Unlock()
	if !told {
		s.emit(matrix.Notice{Text: fmt.Sprintf("Cannot %s: %v", what, err)})
	}
}
