// Package runner takes a plan and gives events: it runs each cell's container
// under podman, shares the GPUs among them, and saves the run.
package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"rocm-matrix/matrix"
	"rocm-matrix/probes/hostinfo"
	"rocm-matrix/runner/doctor"
	"rocm-matrix/runner/internal/engine"
)

// Options say which podman to use.
type Options struct {
	// Connection is a URL, or a name from "podman system connection list". If
	// it and CONTAINER_HOST are empty, the runner starts a service of its own.
	Connection string
	// Version is that of matrix, for the saved run.
	Version string
}

func (o Options) connection() string {
	return cmp.Or(o.Connection, os.Getenv("CONTAINER_HOST"), os.Getenv("CONTAINER_CONNECTION"))
}

// Runner is a podman and the host that it runs on. It does one sweep at a time.
type Runner struct {
	version  string
	engine   *engine.Engine
	probe    *probe
	launcher launcher
	watcher  *watcher
	// helper is the image from which a remote host's facts are read.
	helper string

	mu      sync.Mutex
	current *sweep
	shells  []string
}

// Open connects to podman and reads its host. The caller closes the runner.
func Open(ctx context.Context, options Options) (*Runner, error) {
	probe, err := findProbe()
	if err != nil {
		return nil, err
	}
	r := &Runner{version: options.Version, probe: probe}
	connection := options.connection()

	var hostErr error
	var reading sync.WaitGroup
	if connection == "" {
		reading.Go(func() { r.watcher, hostErr = watchLocal(ctx, probe.path) })
	}
	r.engine, err = engine.Open(ctx, connection)
	reading.Wait()
	if err == nil && connection != "" {
		r.watcher, hostErr = r.watch(ctx)
	}
	if err = errors.Join(err, hostErr); err != nil {
		r.Close()
		return nil, err
	}
	r.launcher = newLauncher(probe, r.watcher.snapshot, r.engine.Rootless(), r.engine.Remote())
	return r, nil
}

// Close ends all that Open started.
func (r *Runner) Close() {
	if r.watcher != nil {
		r.watcher.close()
	}
	// "matrix clean" gets what cannot be removed now.
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpWithin)
	defer cancel()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range r.shells {
		_ = r.engine.Remove(ctx, name)
	}
	if r.helper != "" {
		_ = r.engine.RemoveImage(ctx, r.helper)
	}
	if r.engine != nil {
		r.engine.Close()
	}
}

// Host returns podman's host.
func (r *Runner) Host() matrix.Host { return r.launcher.host.Host }

// Snapshot returns all that is known of podman's host.
func (r *Runner) Snapshot() hostinfo.Snapshot { return r.launcher.host }

// Examine returns all that "matrix doctor" finds, for the devices that these cells need.
func (r *Runner) Examine(ctx context.Context, cells []matrix.Cell) doctor.Report {
	report := doctor.Examine(r.launcher.host, r.Engine(ctx), cells)
	if hidden := r.launcher.allHidden(); hidden != nil {
		report.OK, report.Problems = false, append(hidden, report.Problems...)
	}
	return report
}

// Problems returns the problems that Examine finds.
func (r *Runner) Problems(ctx context.Context, cells []matrix.Cell) []matrix.Problem {
	return r.Examine(ctx, cells).Problems
}

// Images lists the named images that podman holds.
func (r *Runner) Images(ctx context.Context) ([]matrix.LocalImage, error) {
	images, err := r.engine.Images(ctx)
	return slices.DeleteFunc(images, func(image matrix.LocalImage) bool { return len(image.Names) == 0 }), err
}

// Missing returns the images of these cells that podman does not hold.
func (r *Runner) Missing(ctx context.Context, cells []matrix.Cell) []string {
	var refs, missing []string
	for _, cell := range cells {
		refs = append(refs, cell.Image)
	}
	for _, image := range r.lookUp(ctx, refs, nil) {
		if image.id == "" {
			missing = append(missing, image.ref)
		}
	}
	return missing
}

// Cancel stops the cell at an index of the sweep under way.
func (r *Runner) Cancel(index int) {
	r.mu.Lock()
	s := r.current
	r.mu.Unlock()
	if s != nil {
		s.cancel(index)
	}
}

// Clean removes what killed runs left behind, and returns the names.
func Clean(ctx context.Context, options Options) ([]string, error) {
	engine.RemoveStaleSockets()
	podman, err := engine.Open(ctx, options.connection())
	if err != nil {
		return nil, err
	}
	defer podman.Close()
	return podman.Clean(ctx)
}
