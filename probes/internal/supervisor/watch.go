package supervisor

import (
	"context"
	"fmt"
	"time"

	"rocm-matrix/probes/protocol"
)

// watch follows one process: it relays its messages and keeps its clocks.
type watch struct {
	*Supervisor
	task  Task
	child *process

	stage   *protocol.Stage // begun and not ended
	elapsed time.Duration   // since it last began
	limit   time.Duration   // that stage's own deadline, if it has one
	// spent is by stage. One begins twice when its checks and its timing lie apart.
	spent   map[string]time.Duration
	waiting bool // for the lease; the clocks stand still
}

// run returns when the process is gone, with the stage that it died in, if any.
func (w *watch) run(ctx context.Context) *protocol.Stage {
	for {
		since, deadline := time.Now(), w.deadline()
		select {
		case m, open := <-w.child.messages:
			w.charge(since)
			if !open {
				defer w.discardGrant(ctx)
				return w.died(w.child.stop())
			}
			w.relay(m)
		case <-w.link.Grants():
			w.waiting = false
			w.child.grant()
		case <-deadline:
			w.charge(since)
			w.child.stop()
			return w.timedOut()
		case <-ctx.Done():
			w.child.stop()
			return nil
		}
	}
}

func (w *watch) deadline() <-chan time.Time {
	switch {
	case w.waiting:
		return nil
	case w.limit > 0:
		return time.After(w.limit - w.elapsed)
	default:
		return time.After(w.left)
	}
}

func (w *watch) charge(since time.Time) {
	if w.waiting {
		return
	}
	spent := time.Since(since)
	w.elapsed += spent
	if w.stage != nil {
		w.spent[w.stage.Name] += spent
	}
	if w.limit == 0 {
		w.left -= spent
	}
}

func (w *watch) relay(m protocol.Message) {
	switch {
	case m.Kind == protocol.Begin && m.Stage != nil:
		w.stage, w.elapsed, w.limit = m.Stage, 0, time.Duration(m.Seconds*float64(time.Second))
		w.classify(m.Stage)
		w.send(m)
	case m.Kind == protocol.End && m.Stage != nil:
		w.finish(*m.Stage)
		w.child.grant()
	case m.Kind == protocol.Acquire && m.Lease != nil:
		w.waiting, m.Lease.Bytes, m.Lease.Final = true, w.task.Bytes, w.task.Final
		w.send(m)
	case m.Kind == protocol.Release, m.Kind == protocol.Learned:
		w.send(m)
	}
}

// classify says who a stage speaks for. A foundation decides even when an advisory suite ran it.
func (w *watch) classify(stage *protocol.Stage) {
	stage.Native = w.task.Native
	stage.Advisory = (stage.Advisory || w.task.Advisory) && !foundation(stage.Name)
}

func (w *watch) finish(stage protocol.Stage) {
	w.classify(&stage)
	stage.Seconds = protocol.Seconds(w.spent[stage.Name])
	if output := w.child.output.take(); stage.Outcome == protocol.Failed {
		stage.Output, stage.Metrics, stage.Verified = output, nil, false
		if oomKills() > w.earlierKills {
			w.Learn(protocol.Facts{OOMKilled: true})
		}
	} else if w.task.Job.Checks != nil {
		stage.Output = output // a user's command can succeed on the CPU
	}
	w.stage, w.elapsed, w.limit = nil, 0, 0
	w.Record(stage)
}

// died reports a process that ended in a stage, or with a failure between two.
func (w *watch) died(end ending) *protocol.Stage {
	if w.stage == nil && end.code == 0 {
		return nil
	}
	stage := protocol.Stage{ExitCode: end.code, Signal: end.signal, Error: end.String()}
	if w.stage != nil {
		stage.Symptom = w.stage.Symptom
	}
	return w.fail(stage)
}

// discardGrant takes the grant that a dead worker was waiting for, lest it reach the next one.
func (w *watch) discardGrant(ctx context.Context) {
	if w.waiting {
		select {
		case <-w.link.Grants():
		case <-ctx.Done():
		}
	}
}

func (w *watch) timedOut() *protocol.Stage {
	limit := w.timeout
	if w.limit > 0 {
		limit = w.limit
	}
	return w.fail(protocol.Stage{Symptom: protocol.TimedOut, Error: fmt.Sprintf("timed out after %s", limit)})
}

// fail ends the open stage and returns it. With none open it blames the worker, and returns nil.
func (w *watch) fail(stage protocol.Stage) *protocol.Stage {
	stage.Outcome = protocol.Failed
	if w.stage == nil {
		w.finish(w.outside(w.task, stage))
		return nil
	}
	stage.Name, stage.Advisory = w.stage.Name, w.stage.Advisory
	w.finish(stage)
	return &stage
}
