package runner

import (
	"context"
	"reflect"
	"slices"
	"time"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
	"rocm-matrix/probes/protocol"
	"rocm-matrix/runner/doctor"
)

// layOut makes the sweep's tasks, and a run with a place for the result of each.
func (s *sweep) layOut(ctx context.Context, plan matrix.Plan, began time.Time) ([]*task, []*image, error) {
	s.run = matrix.Run{
		Schema: matrix.Schema, ID: s.id, Version: s.version, Started: began.UTC().Truncate(time.Second),
		Hosts: []matrix.Host{s.Host()}, Claims: plan.Claims, Only: s.options.Only, Shard: s.options.shardOf(plan.Cells),
	}
	if _, err := s.probe.digest(); err != nil {
		return nil, nil, err
	}
	if s.options.ResumeLatest && len(s.options.Only) > 0 {
		s.options.Resume = s.sameFilter(plan.Cells)
	}
	positions, err := s.options.chooseCells(plan.Cells, s.store)
	if err != nil {
		return nil, nil, err
	}
	if s.options.ResumeLatest && s.options.Resume == nil {
		if s.options.Resume, err = s.resumable(plan.Cells, positions); err != nil {
			return nil, nil, err
		}
	}
	recalled := s.recall()
	var refs []string
	for _, position := range positions {
		refs = append(refs, plan.Cells[position].Image)
	}
	images := s.lookUp(ctx, refs, recalled)
	byRef := map[string]*image{}
	for _, i := range images {
		byRef[i.ref] = i
	}
	var tasks []*task
	for _, position := range positions {
		for _, column := range s.fleet.columns {
			cell := plan.Cells[position]
			t := s.newTask(ctx, cell, position, column, byRef[cell.Image])
			tasks, t.image.tasks = append(tasks, t), append(t.image.tasks, t)
		}
	}
	s.place(tasks)
	return tasks, images, nil
}

func (s *sweep) newTask(ctx context.Context, cell matrix.Cell, position int, column []*device, image *image) *task {
	t := &task{position: position, cell: cell, column: column, image: image, sweeping: ctx, decided: make(chan struct{})}
	t.ctx, t.stop = context.WithCancel(ctx)
	t.key = s.key(cell, column[0].gpu)
	return t
}

func (s *sweep) pending(t *task) matrix.Result {
	return s.stamp(t, t.column[0].gpu, verdict.Pending(t.cell, t.column[0].gpu))
}

// place gives each task its index: that of the carried result which it replaces, or a new one.
func (s *sweep) place(tasks []*task) {
	// Results from before a change of kernel or GPU would be filed under the wrong host.
	if carry := s.options.Carry; carry != nil && reflect.DeepEqual(carry.Hosts, s.run.Hosts) {
		s.run.Results = slices.DeleteFunc(slices.Clone(carry.Results), func(old matrix.Result) bool {
			return old.Trial != nil && slices.ContainsFunc(tasks, func(t *task) bool { return t.covers(old, old.Trial.Of) })
		})
	}
	carried := len(s.run.Results)
	for _, t := range tasks {
		t.index = slices.IndexFunc(s.run.Results[:carried], func(old matrix.Result) bool {
			return t.covers(old, old.Variant) && old.Repeat == t.cell.Repeat
		})
		if t.index < 0 {
			if t.index = len(s.run.Results); carried > 0 {
				t.position += s.run.Results[carried-1].Position + carried
			}
			s.run.Results = append(s.run.Results, matrix.Result{})
		} else {
			t.position = s.run.Results[t.index].Position
		}
		s.run.Results[t.index] = s.pending(t)
	}
}

// covers reports whether a result, taken to be of that variant, is of the task's cell and column.
func (t *task) covers(result matrix.Result, variant string) bool {
	return result.Name == t.cell.Name && variant == t.cell.Variant && inColumn(t.column, result.GPU)
}

// settle decides, before anything is pulled, the tasks that a resumed run has and those that the host prevents.
func (s *sweep) settle(tasks []*task) (map[*task]matrix.Result, []matrix.Problem) {
	settled := map[*task]matrix.Result{}
	var all []matrix.Problem
	hidden := s.launcher.allHidden()
	for _, t := range tasks {
		if result, ok := s.resume(t); ok && !s.unconfirmed(t, result) {
			settled[t] = result
			continue
		}
		problems := append(doctor.Host(s.launcher.host, t.cell.Devices), hidden...)
		for _, problem := range slices.Backward(problems) {
			if problem.Cause != "" {
				settled[t] = s.prevent(t, &untested(problem.Cause, problem.Message, problem.Fix).Verdict)
			} else if !slices.Contains(all, problem) {
				all = append(all, problem)
			}
		}
	}
	return settled, all
}

// learnGPU describes, from what a probe saw, a GPU that the host's topology does not show.
func (s *sweep) learnGPU(facts protocol.Facts) matrix.GPU {
	device := facts.Device
	if device == nil {
		return matrix.GPU{}
	}
	gpu := matrix.GPU{ID: "0", Name: device.Name, ComputeUnits: device.ComputeUnits, ClockMHz: device.ClockMHz}
	if facts.Env["HSA_OVERRIDE_GFX_VERSION"] == "" {
		gpu.GFX = device.Target
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if host := &s.run.Hosts[0]; len(host.GPUs) == 0 || host.GPUs[0].GFX == "" {
		host.GPUs = []matrix.GPU{gpu}
	}
	return gpu
}
