package runner

import (
	"context"
	"fmt"
	"testing"
	"time"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
	"rocm-matrix/probes/hostinfo"
	"rocm-matrix/probes/protocol"
)

const crashedCells = 20

// resuming returns a sweep that resumes some crashed cells and has one new one. Their image is gone, so it needs no podman.
func resuming(ctx context.Context, t *testing.T) (*sweep, []*task) {
	t.Helper()
	probe := &probe{digest: func() (string, error) { return "", nil }}
	s := &sweep{
		Runner: &Runner{probe: probe, launcher: launcher{probe: probe}}, store: &Store{dir: t.TempDir()}, fleet: &fleet{},
		options: SweepOptions{Pull: PullNever, TryFixes: true}, listener: func(matrix.Event) {}, seats: newSeats(1, hostinfo.Snapshot{}, false),
		resumed: map[string][]matrix.Result{}, tasks: map[int]*task{}, complaints: map[string]bool{},
	}
	gone := &image{ref: "gone"}
	for i := range crashedCells + 1 {
		cell := matrix.Cell{Name: fmt.Sprint(i), Image: gone.ref, Variant: "default", Devices: []string{}, Probe: protocol.DefaultRequest()}
		next := s.newTask(ctx, cell, i, []*device{{}}, gone)
		gone.tasks = append(gone.tasks, next)
		if i < crashedCells {
			old := s.pending(next)
			old.Status, old.Cause = matrix.Fail, matrix.Crash
			s.resumed[next.key] = append(s.resumed[next.key], old)
		}
	}
	s.place(gone.tasks)
	return s, gone.tasks
}

func carryOut(ctx context.Context, t *testing.T, s *sweep, tasks []*task) matrix.Run {
	t.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.carryOut(ctx, tasks, []*image{tasks[0].image})
	}()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Fatal("the sweep is stuck")
	}
	return s.copyOfRun()
}

func TestTrialsOfResumedCellsDoNotBlockTheRest(t *testing.T) {
	t.Parallel()
	s, tasks := resuming(t.Context(), t)
	run := carryOut(t.Context(), t, s, tasks)
	if last := run.Results[crashedCells]; last.Cause != matrix.ImageNotFound || len(run.Results) != len(tasks)+2*crashedCells {
		t.Errorf("there are %d results, and the new cell's is %+v", len(run.Results), last.Verdict)
	}
}

func TestAnEarlyCancellationKeepsWhatIsResumed(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s, tasks := resuming(ctx, t)
	if run := carryOut(ctx, t, s, tasks); run.Summary[matrix.Fail] != crashedCells || run.Results[crashedCells].Cause != matrix.Cancelled {
		t.Errorf("the summary is %v, and the new cell's verdict %+v", run.Summary, run.Results[crashedCells].Verdict)
	}
}

func TestAResumedTrialOutlastsItsImage(t *testing.T) {
	t.Parallel()
	s, tasks := resuming(t.Context(), t)
	first := tasks[0]
	trial := s.newTask(t.Context(), verdict.Trials(first.cell, s.resumed[first.key][0])[0], 0, first.column, first.image)
	old := s.pending(trial)
	old.Status = matrix.Pass
	s.resumed[trial.key] = []matrix.Result{old}
	got := carryOut(t.Context(), t, s, tasks).Results[len(tasks)]
	if got.Variant != old.Variant || got.Status != matrix.Pass || !got.Trial.Worked {
		t.Errorf("the trial %s is now %+v", got.Variant, got.Verdict)
	}
}

func TestAFilteredResumeTellsEqualVariantsApart(t *testing.T) {
	t.Parallel()
	s, tasks := resuming(t.Context(), t)
	s.fleet.columns, s.options.Only = [][]*device{{{}}}, []string{"FAIL"}
	cells := []matrix.Cell{tasks[0].cell, tasks[0].cell}
	cells[1].Variant = "twin"
	for i, status := range []matrix.Status{matrix.Untested, matrix.Fail} {
		result := s.pending(s.newTask(t.Context(), cells[i], i, s.fleet.columns[0], tasks[0].image))
		result.Status = status
		run := matrix.Run{Schema: matrix.Schema, ID: fmt.Sprint(i), Only: s.options.Only, Results: []matrix.Result{result}}
		if err := s.store.begin(run); err != nil {
			t.Fatal(err)
		}
	}
	if run := s.sameFilter(cells); run == nil || run.ID != "0" {
		t.Errorf("the run with the undecided variant was passed over for %+v", run)
	}
}
