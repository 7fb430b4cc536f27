package runner

import (
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
	"rocm-matrix/probes/protocol"
	"rocm-matrix/runner/internal/lease"
)

// neighbourly are the causes that another cell on the card, or on the CPU, can bring about.
var neighbourly = []matrix.Cause{
	matrix.GPUHang, matrix.MemoryFault, matrix.Crash, matrix.Timeout, matrix.WrongResult, matrix.OutOfMemory,
}

// engineTries is how often a cell is started before podman's failure stands. A
// private service that has died is started again in between.
const engineTries = 3

// test runs a cell until its result can be trusted.
func (s *sweep) test(t *task, on *device) matrix.Result {
	ctx, cancel := context.WithCancelCause(t.ctx)
	defer cancel(nil)
	life := on.card.life
	if life.Err() != nil {
		return s.prevent(t, whyStopped(life))
	}
	defer context.AfterFunc(life, func() { cancel(context.Cause(life)) })()

	log, path := s.openLog(t)
	defer func() { s.complain("save a log", log.close()) }()
	log.note("$ " + s.launcher.reproduce(t.cell, on.gpu))

	if t.suspect != nil {
		s.confirm(ctx, t, on, log, t.suspect)
		return *t.suspect
	}
	result, company := s.attempt(ctx, t, on, log, false)
	for try := 1; try < engineTries && result.Cause == matrix.EngineError && ctx.Err() == nil; try++ {
		log.note("matrix: podman failed; starting the cell again")
		result, company = s.attempt(ctx, t, on, log, false)
	}
	if first := doubt(result); company && first != "" {
		log.note("matrix: " + string(first) + " beside other cells; running it again alone")
		s.emit(matrix.Progress{Index: t.index, Phase: matrix.Retrying})
		if result, _ = s.attempt(ctx, t, on, log, true); cleared(result) {
			result.Flag(matrix.Retried)
			result.RetriedAfter = first
		}
	} else if first != "" && len(s.trialsOf(t, &result)) > 0 {
		s.confirm(ctx, t, on, log, &result)
	}
	result.Log = path
	return result
}

// cleared reports whether a cell that was run again got a verdict, and one that leaves no doubt.
func cleared(again matrix.Result) bool { return again.Status != matrix.Untested && doubt(again) == "" }

// doubt returns the cause of a deciding failure that a neighbour could have brought about, or "".
// Under NO_PY312 that shows in the native status alone.
func doubt(result matrix.Result) matrix.Cause {
	if slices.Contains(neighbourly, result.Cause) {
		return result.Cause
	}
	for _, stage := range result.Stages {
		if result.NativeStatus == matrix.Fail && !stage.Advisory && slices.Contains(neighbourly, stage.Cause) {
			return stage.Cause
		}
	}
	return ""
}

// attempt runs a cell's container once, and reports whether others were on its card.
func (s *sweep) attempt(ctx context.Context, t *task, on *device, log *cellLog, alone bool) (result matrix.Result, company bool) {
	leave := on.card.enter(alone)
	defer func() { company = leave() }()
	hold, err := lease.Enter(ctx, on.card.lease, s.fleet.apu, on.memory)
	if err == nil {
		defer hold.Close()
		if alone {
			err = hold.Pin(ctx)
		}
	}
	switch {
	case ctx.Err() != nil:
		return s.prevent(t, whyStopped(ctx)), false
	case err != nil:
		return s.prevent(t, &untested(matrix.EngineError, err.Error(), "").Verdict), false
	}

	v := s.newVisit(t.cell, t.image.id, on, hold, log)
	v.progress = func(phase matrix.Phase, stage string) {
		s.emit(matrix.Progress{Index: t.index, Phase: phase, Stage: stage})
	}
	began := time.Now()
	v.run(ctx)
	result = s.conclude(t, on.gpu, v, time.Since(began)-v.waited)

	if why := s.hostsDoing(ctx, result); why != nil {
		return s.prevent(t, why), false
	}
	on.card.remember(t, v.observed.Report)
	if alarming(result) && !s.answers(ctx, on, hold, log) && result.Cause == matrix.NoGPUVisible {
		return s.prevent(t, whyStopped(on.card.life)), false
	}
	return result, false
}

func (s *sweep) newVisit(cell matrix.Cell, imageID string, on *device, hold *lease.Hold, log *cellLog) *visit {
	spec := s.launcher.spec(cell, on.gpu)
	// By ID, as the tag could move during the sweep.
	spec.Image, spec.Args = imageID, append(spec.Args, "--attached")
	return &visit{
		runner: s.Runner, cell: cell, gpu: on.gpu, spec: spec, hold: hold, log: log,
		sampler:  &sampler{read: func() (protocol.Sensors, bool) { return s.watcher.sensors(on.gpu.ID) }},
		progress: func(matrix.Phase, string) {},
		queue:    s.seats.queuer(on.card),
	}
}

// conclude turns a visit into a result.
func (s *sweep) conclude(t *task, gpu matrix.GPU, v *visit, took time.Duration) matrix.Result {
	// Which of equal GPUs a cell ran on is no part of its environment.
	selection := s.launcher.selection(t.cell, gpu)
	maps.DeleteFunc(v.observed.Report.Env, func(name, value string) bool { return value != "" && selection[name] == value })
	if gpu.ID == "" {
		gpu = s.learnGPU(v.observed.Report.Facts)
	}
	result := s.stamp(t, gpu, verdict.Classify(t.cell, gpu, v.observed))
	result.MeasuredAt, result.Seconds = time.Now().UTC().Truncate(time.Second), protocol.Seconds(took)
	if result.Sensors = v.sampler.summary(); result.Sensors != nil && len(result.Sensors.Foreign) > 0 {
		result.Flag(matrix.Contended)
	}
	return result
}

// prevent returns the result of a cell that could not be tested.
func (s *sweep) prevent(t *task, why *matrix.Verdict) matrix.Result {
	return s.unstarted(t, verdict.Observed{Prevented: why})
}

func (s *sweep) unstarted(t *task, observed verdict.Observed) matrix.Result {
	gpu := t.column[0].gpu
	result := s.stamp(t, gpu, verdict.Classify(t.cell, gpu, observed))
	result.MeasuredAt = time.Now().UTC().Truncate(time.Second)
	return result
}

// stamp adds what only the runner knows of a cell.
func (s *sweep) stamp(t *task, gpu matrix.GPU, result matrix.Result) matrix.Result {
	result.Host, result.ImageID = s.launcher.host.ID, t.image.known()
	result.Key, result.Position = t.key, t.position
	result.Reproduce = s.launcher.reproduce(t.cell, gpu)
	return result
}

func (s *sweep) openLog(t *task) (log *cellLog, path string) {
	file, path, err := s.store.createLog(s.id, t.index, t.cell)
	if s.complain("save a log", err); err != nil {
		file, path = discard{io.Discard}, ""
	}
	return newCellLog(file, verdict.CellMasker(t.cell), func(line string) {
		s.emit(matrix.Output{Index: t.index, Line: line})
	}), path
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }
