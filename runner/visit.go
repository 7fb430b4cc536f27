package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
	"rocm-matrix/probes/protocol"
	"rocm-matrix/runner/internal/engine"
	"rocm-matrix/runner/internal/lease"
)

const (
	// Silence is counted in pings, not seconds, so that a matrix that was suspended blames no one.
	pingEvery = time.Second
	// silentPings is how many the probe may leave unanswered, and the least that it gets to start.
	silentPings = 45
	// exitWithin is how long a container may outlive its streams or its last message.
	exitWithin = 10 * time.Second
)

// visit is one container's life: it relays the lease, and gathers what the probe observes.
// The probe keeps the deadlines; the visit only watches that the probe itself answers.
type visit struct {
	runner   *Runner
	cell     matrix.Cell
	gpu      matrix.GPU
	spec     engine.Spec
	hold     *lease.Hold
	log      *cellLog
	sampler  *sampler
	progress func(phase matrix.Phase, stage string)
	// queue says whether the cell only takes turns on the card, so that another may have its core.
	queue func(bool)

	observed verdict.Observed
	// waited is the time spent waiting for the lease.
	waited time.Duration
	// stray is what the container printed past the probe.
	stray tail
	phase matrix.Phase
	stage string
}

func (v *visit) run(ctx context.Context) {
	defer v.queue(false)
	v.enter(matrix.Starting)
	container, err := v.runner.start(ctx, v.spec)
	if err == nil {
		v.observed.Env = container.Env
		v.log.hide(container.Env)
		err = v.converse(ctx, container)
		// The lease is still held: a killed worker is on the GPU until it is gone.
		if stuck := container.Remove(ctx); stuck != nil {
			v.log.note("matrix: " + stuck.Error())
		}
	}
	v.observed.OOMKilled = v.observed.OOMKilled || v.observed.Report.OOMKilled
	v.observed.Output = string(v.stray.bytes())
	switch known := new(prevented); {
	case v.observed.Report.Done:
	case ctx.Err() != nil:
		v.observed.Prevented = whyStopped(ctx)
	case errors.As(err, &known):
		v.observed.Prevented = &known.Verdict
	case err != nil:
		v.observed.EngineError = err.Error()
		v.log.note("matrix: " + err.Error())
	}
}

func (v *visit) converse(ctx context.Context, container *engine.Container) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	token := rand.Text() + " "
	send := speak(ctx, container.Stdin)
	start := sync.OnceFunc(func() { send(protocol.Message{Kind: protocol.Start, Text: token}) })
	messages := v.listen(ctx, container, token, start)
	leases := v.relayLeases(ctx, send)
	defer leases.stop()

	pings := time.NewTicker(pingEvery)
	defer pings.Stop()
	patience := max(silentPings, int(v.cell.Probe.Timeout/pingEvery))
	for {
		select {
		case m, open := <-messages:
			if !open {
				return v.ended(ctx, container)
			}
			if err := v.take(m, leases); err != nil {
				return err
			}
			if patience = silentPings; m.Kind == protocol.Done {
				patience = 2
				send(protocol.Message{Kind: protocol.Stop})
			}
		case grant := <-leases.granted:
			if grant.err != nil {
				return untested(matrix.EngineError, grant.err.Error(), "")
			}
			v.granted(grant)
		case <-pings.C:
			if patience--; patience < 0 {
				return v.silent(ctx)
			}
			if report := v.observed.Report; report.Started && !report.Done {
				send(protocol.Message{Kind: protocol.Ping})
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (v *visit) take(m protocol.Message, leases *leaseRelay) error {
	v.observed.Report.Add(m)
	switch {
	case m.Kind == protocol.Hello && m.Version != protocol.Version:
		return untested(matrix.EngineError, fmt.Sprintf("%s speaks version %d of the protocol, and matrix version %d", probeName, m.Version, protocol.Version),
			"Install matrix and matrix-probe from the same release.")
	case m.Kind == protocol.Hello:
		v.enter(matrix.Running)
	case m.Kind == protocol.Learned && m.Facts != nil && m.Facts.Device != nil:
		return v.checkCard(*m.Facts)
	case m.Kind == protocol.Begin && m.Stage != nil:
		v.stage = m.Stage.Name
		v.enter(v.phase)
	case m.Kind == protocol.End && m.Stage != nil && m.Stage.Symptom == protocol.TimedOut:
		leases.requests <- m
	case m.Kind == protocol.Acquire && m.Lease != nil:
		v.sampler.stop()
		v.queue(m.Lease.Final)
		v.enter(matrix.Waiting)
		leases.requests <- m
	case m.Kind == protocol.Release, m.Kind == protocol.Vacate:
		v.sampler.stop()
		v.queue(false)
		v.enter(matrix.Running)
		leases.requests <- m
	}
	return nil
}

// checkCard stops a cell that has opened another card, before it disturbs the timings there.
func (v *visit) checkCard(facts protocol.Facts) error {
	opened := verdict.Observed{Report: protocol.Report{Started: true, Done: true, Facts: facts}}
	if result := verdict.Classify(v.cell, v.gpu, opened); result.Cause == matrix.DeviceMissing {
		return &prevented{result.Verdict}
	}
	return nil
}

func (v *visit) granted(g grant) {
	v.waited += g.waited
	if g.exclusive {
		v.sampler.start()
		v.enter(matrix.Timing)
		return
	}
	v.enter(matrix.Running)
}

func (v *visit) enter(phase matrix.Phase) {
	v.phase = phase
	v.progress(phase, v.stage)
}

// ended tells a container that ended from a podman that dropped its streams.
func (v *visit) ended(ctx context.Context, container *engine.Container) error {
	if v.observed.Report.Done {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, exitWithin)
	defer cancel()
	exit, err := container.Wait(ctx)
	ours := v.observed.Report.Started || !v.cell.KeepEntrypoint
	if err != nil || exit.Code == protocol.ExitAbandoned && ours {
		return untested(matrix.EngineError, "the connection to podman broke while the container ran", "")
	}
	v.observed.ExitCode, v.observed.OOMKilled = exit.Code, exit.OOMKilled
	return nil
}

// silent tells a container that does not answer from a podman that does not.
func (v *visit) silent(ctx context.Context) error {
	if v.observed.Report.Done {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, exitWithin)
	defer cancel()
	if _, err := v.runner.engine.ImageID(ctx, v.spec.Image); err != nil {
		return untested(matrix.EngineError, "podman stopped answering while the container ran", "")
	}
	v.observed.TimedOut = true
	return nil
}
