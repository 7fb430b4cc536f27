// Package supervisor runs suites in child processes and reports how each stage
// ended. GPU libraries abort, segfault and hang, so it loads none itself.
package supervisor

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"rocm-matrix/probes/internal/worker"
	"rocm-matrix/probes/protocol"
)

// Link is the supervisor's way out: to the runner, or to a terminal.
type Link interface {
	// Send is safe for concurrent use.
	Send(protocol.Message)
	// Grants yields one value for each Acquire that was sent.
	Grants() <-chan struct{}
}

// Task is one worker to run.
type Task struct {
	Job              worker.Job
	Native, Advisory bool
	// Bytes is the GPU memory to reserve.
	Bytes uint64
	// Final marks a cell's last worker, if it keeps the lease once it has it.
	Final bool
	// Command makes the process. It is called again for each start.
	Command func() (*exec.Cmd, error)
}

// Supervisor runs tasks one after another, within one budget of time.
type Supervisor struct {
	link    Link
	timeout time.Duration
	left    time.Duration
	log     *logQuota
	report  protocol.Report
	// earlierKills is what oomKills counted at the start.
	earlierKills int
}

// New returns a supervisor whose tasks may take timeout in all.
func New(link Link, timeout time.Duration) *Supervisor {
	return &Supervisor{link: link, timeout: timeout, left: timeout, log: &logQuota{link: link}, earlierKills: oomKills()}
}

// Report returns what has been observed so far.
func (s *Supervisor) Report() protocol.Report { return s.report }

// Expired reports whether the budget of time is spent.
func (s *Supervisor) Expired() bool { return s.left <= 0 }

// Learn reports facts.
func (s *Supervisor) Learn(facts protocol.Facts) {
	s.send(protocol.Message{Kind: protocol.Learned, Facts: &facts})
}

// Record reports a stage that has ended.
func (s *Supervisor) Record(stage protocol.Stage) {
	s.send(protocol.Message{Kind: protocol.End, Stage: &stage})
}

// Skip reports that a task will not run.
func (s *Supervisor) Skip(task Task, reason string) {
	s.Record(s.outside(task, protocol.Stage{Outcome: protocol.Skipped, Note: reason}))
}

// Run runs a task to its end, starting its worker again after each stage that kills it.
func (s *Supervisor) Run(ctx context.Context, task Task) {
	if s.Expired() {
		s.Skip(task, "the cell's time ran out")
		return
	}
	for inARow := 0; ctx.Err() == nil; {
		before := len(s.report.Stages)
		fatal := s.attempt(ctx, task)
		if fatal == nil || s.Expired() || !survivable(*fatal) {
			return
		}
		if slices.ContainsFunc(s.report.Stages[before:], func(stage protocol.Stage) bool { return stage.Verified }) {
			inARow = 0
		}
		if inARow++; inARow == mostDeaths && task.Native && task.Advisory {
			s.Skip(task, fmt.Sprintf("the rest of the suite was left out, after %d stages in a row had killed it", mostDeaths))
			return
		}
	}
}

// mostDeaths in a row end a suite of our own kernels. Each may have cost everyone a reset of the GPU.
const mostDeaths = 3

// survivable reports whether a new worker could get past the stage that killed
// the last one. It cannot where it would first have to repeat that step.
func survivable(stage protocol.Stage) bool {
	return !foundation(stage.Name) && stage.Symptom != protocol.CompilerDied
}

// foundation reports whether a stage is one that all later ones stand on, whichever suite ran it first.
func foundation(name string) bool {
	return name == "device" || name == "torch.import" || name == "torch.device"
}

// attempt runs one process, and returns the stage that it died in, if any.
func (s *Supervisor) attempt(ctx context.Context, task Task) *protocol.Stage {
	s.brief(&task.Job)
	child, err := start(task, s.log)
	if err != nil {
		s.Record(s.outside(task, protocol.Stage{Outcome: protocol.Failed, Error: err.Error()}))
		return nil
	}
	defer s.link.Send(protocol.Message{Kind: protocol.Vacate})
	defer child.close()
	return (&watch{Supervisor: s, task: task, child: child, spent: map[string]time.Duration{}}).run(ctx)
}

// brief tells a job what has happened so far. One variable holds 128 KiB, so it leaves out what no worker reads.
func (s *Supervisor) brief(job *worker.Job) {
	job.Done, job.Device, job.Paced = []string{}, s.report.Device, true
	for _, stage := range s.report.Stages {
		job.Done = append(job.Done, stage.Name)
		if stage.Outcome == protocol.Failed {
			job.Failed = append(job.Failed, stage.Name)
		}
		for _, metric := range stage.Metrics {
			if metric.Samples = nil; stage.Native {
				job.Metrics = append(job.Metrics, metric)
			}
		}
	}
}

// outside completes a stage that stands for a whole worker.
func (s *Supervisor) outside(task Task, stage protocol.Stage) protocol.Stage {
	stage.Name, stage.Native, stage.Advisory = task.Job.Suite, task.Native, task.Advisory
	// Beside other stages of its suite, the bare name would seem to speak for them all.
	if slices.ContainsFunc(s.report.Stages, func(other protocol.Stage) bool {
		return other.Name == stage.Name || strings.HasPrefix(other.Name, stage.Name+".")
	}) {
		if task.Native || task.Job.Checks != nil {
			stage.Name += ".worker"
		} else {
			stage.Name += ".python"
		}
	}
	return stage
}

func (s *Supervisor) send(m protocol.Message) {
	s.report.Add(m)
	s.link.Send(m)
}
