package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"rocm-matrix/internal/files"
	"rocm-matrix/matrix"
	"rocm-matrix/matrix/progress"
	"rocm-matrix/runner"
)

// sweepFlags say how a plan is carried out, and where its run goes.
type sweepFlags struct {
	options runner.SweepOptions
	pull    string
	out     string
	// unsaved is the failure to keep a run that is otherwise sound.
	unsaved error
}

var pullPolicies = []string{string(runner.PullMissing), string(runner.PullAlways), string(runner.PullNever)}

func (s *sweepFlags) bind(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &s.options
	flags.StringVarP(&s.out, "out", "o", "", "also save the run to this `file`")
	flags.IntVarP(&o.Jobs, "jobs", "j", 0, "containers at a time (default: by cores and free memory)")
	flags.StringSliceVar(&o.GPUs, "gpu", nil, `GPUs by number, UUID or target; "each" runs every cell on every one`)
	flags.BoolVar(&o.APU, "apu", false, "run nothing else during a timing, as is done on a known APU")
	flags.StringVar(&s.pull, "pull", string(runner.PullMissing), "when to pull an image: missing, always or never")
	flags.DurationVar(&o.PullTimeout, "pull-timeout", 0, "give up on a pull that makes no progress for this long (default 20m)")
	flags.BoolVar(&o.Prune, "prune", false, "remove each image that this run pulled, after its test")
	complete(cmd, "pull", pullPolicies...)
	complete(cmd, "gpu", "each")
}

// bindReuse is apart from bind, since an experiment or a self-test needs fresh containers.
func (s *sweepFlags) bindReuse(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.options.Reuse, "reuse", false, "take earlier results whose image, settings and host are unchanged")
}

// check finds the mistakes that would otherwise show only after the sweep.
func (s *sweepFlags) check() error {
	switch {
	case !slices.Contains(pullPolicies, s.pull):
		return fmt.Errorf("--pull %s: want missing, always or never", s.pull)
	case s.options.Jobs < 0:
		return errors.New("--jobs: want 1 or more")
	case s.options.PullTimeout < 0:
		return errors.New("--pull-timeout: want a duration such as 5m")
	case s.out == "":
		return nil
	}
	if info, err := os.Stat(s.out); err == nil && info.IsDir() {
		return fmt.Errorf("--out %s: it is a folder; name a file", s.out)
	}
	if ext := strings.ToLower(filepath.Ext(s.out)); ext == ".yaml" || ext == ".yml" {
		return fmt.Errorf("--out %s: a run is JSON, and would replace an image set; name a .json file", s.out)
	}
	if err := os.MkdirAll(filepath.Dir(s.out), 0o777); err != nil { // the umask decides
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// sweep runs a plan with its progress on stderr.
func (s *sweepFlags) sweep(cmd *cobra.Command, r *runner.Runner, plan matrix.Plan) (*matrix.Run, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	// Ctrl-C also ends a "| tee", and the broken pipe must not kill matrix before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	s.options.Pull = runner.PullPolicy(s.pull)
	lines, settle := progress.New(cmd.ErrOrStderr(), terminalOf(cmd.ErrOrStderr())), func() {}
	run, err := r.Sweep(cmd.Context(), plan, s.options, func(event matrix.Event) {
		if planned, ok := event.(matrix.Planned); ok {
			settle = s.saveOnSignal(cmd.Context(), planned.Run.ID)
		}
		lines.Show(event)
	})
	if settle(); run == nil {
		return nil, err
	}
	s.save(cmd, run, err)
	return run, nil
}

// saveOnSignal writes what the run has so far to --out as soon as ctx ends, since a scheduler may kill matrix
// before the containers and pruned images are gone. Once settle has returned, it writes no more.
func (s *sweepFlags) saveOnSignal(ctx context.Context, id string) (settle func()) {
	// A stream, such as /dev/stdout, would get the run twice.
	if s.out == "" || !files.Replaceable(s.out) {
		return func() {}
	}
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(done)
		if run, err := runner.OpenStore().Load(id); err == nil {
			_ = runner.Save(s.out, run) // the whole run is saved next, and tells of a failure
		}
	})
	return func() {
		if !stop() {
			<-done
		}
	}
}

// save writes --out. A run that cannot be kept is still shown, so the failure is told here and counted later.
func (s *sweepFlags) save(cmd *cobra.Command, run *matrix.Run, earlier error) {
	if s.unsaved = earlier; s.out != "" {
		if err := runner.Save(s.out, run); err != nil {
			s.unsaved = errors.Join(earlier, fmt.Errorf("--out: %w", err))
		}
	}
	if s.unsaved != nil {
		cmd.PrintErrln("matrix:", s.unsaved)
	}
}
