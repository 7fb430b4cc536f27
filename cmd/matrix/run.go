package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/compare"
	"rocm-matrix/matrix/progress"
	"rocm-matrix/matrix/shards"
	"rocm-matrix/runner"
)

type runCommand struct {
	plan   planFlags
	engine engineFlags
	sweep  sweepFlags

	json                    bool
	repeat                  int
	shard, resume, baseline string
}

func newRunCommand() *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [IMAGE...]",
		Short: "Sweep the images without the interactive view",
		Long: `Run each image of images.yaml, or those named, on the GPU and give its verdict.
Every run is saved, with each cell's log.

Exit codes: 0 every cell met its expectation; 1 one did not; 2 bad usage or
configuration; 3 something could not be tested; 130 and 143 on signals.`,
		Example: `  matrix run
  matrix run docker.io/rocm/pytorch:latest --python auto
  matrix run 'localhost/my-rocm:*' --suites gemm --try-fixes
  matrix run --json --out run.json --baseline last-release.json
  matrix run --only failed`,
		RunE: c.run,
	}
	c.plan.bind(cmd)
	c.engine.bind(cmd)
	c.sweep.bind(cmd)
	c.sweep.bindReuse(cmd)
	flags, o := cmd.Flags(), &c.sweep.options
	flags.BoolVar(&c.json, "json", false, "print the run on stdout, and nothing else")
	flags.StringVar(&c.baseline, "baseline", "", "expect no worse than this `run`")
	flags.BoolVar(&o.TryFixes, "try-fixes", false, "try the known fixes on cells that need them")
	flags.IntVar(&c.repeat, "repeat", 1, "run each cell in this many fresh containers, as evidence for claims")
	flags.StringSliceVar(&o.Only, "only", nil, `only the cells with this name, glob or last status; "failed" is any but PASS`)
	flags.StringVar(&c.resume, "resume", "", "finish the latest run of this plan, or with --resume=RUN that one")
	flags.Lookup("resume").NoOptDefVal = "latest"
	flags.StringVar(&c.shard, "shard", "", "run one part of the plan: I/N, or auto under Slurm, Kubernetes or GitLab")
	return cmd
}

func (c *runCommand) run(cmd *cobra.Command, images []string) error {
	baseline, err := c.prepare(images)
	if err != nil {
		return err
	}
	var run *matrix.Run
	r, plan, err := openPlan(cmd.Context(), &c.plan, &c.engine, images)
	switch {
	case err == nil:
		defer r.Close()
		if run, err = c.sweep.sweep(cmd, r, compare.Rounds(plan, c.repeat)); err != nil {
			return err
		}
	case len(plan.Cells) > 0:
		// CI gets a run to read even from a runner that has no podman. A signal to the whole job ends podman too.
		run = runner.Prevented(compare.Rounds(plan, c.repeat), c.sweep.options, cmp.Or(cmd.Context().Err(), err))
		c.sweep.save(cmd, run, nil)
	default:
		return err
	}
	if err := show(cmd, run, c.json); err != nil {
		return err
	}
	if err := gate(cmd, run, baseline, c.json); err != nil || c.sweep.unsaved == nil {
		return err
	}
	return exitCode(exitUntested)
}

// runName matches a saved run's ID or file.
var runName = regexp.MustCompile(`^latest$|^\d{8}-\d{6}\.|\.json$`)

// prepare reads what the flags name before the sweep, which would change "latest".
func (c *runCommand) prepare(images []string) (baseline *matrix.Run, err error) {
	if c.repeat < 1 || c.repeat > 1000 {
		return nil, errors.New("--repeat: want a number from 1 to 1000")
	}
	if c.shard != "" {
		if c.sweep.options.Shard, err = shards.Parse(c.shard, os.Getenv); err != nil {
			return nil, fmt.Errorf("--shard %s: %w", c.shard, err)
		}
	}
	switch c.resume {
	case "":
	case "latest":
		if i := slices.IndexFunc(images, runName.MatchString); i >= 0 {
			return nil, fmt.Errorf("%s would be taken for an image; write --resume=%[1]s", images[i])
		}
		c.sweep.options.ResumeLatest = true
	default:
		if c.sweep.options.Resume, err = runner.OpenStore().Load(c.resume); err != nil {
			return nil, fmt.Errorf("--resume: %w", err)
		}
	}
	if c.baseline == "latest" && c.resume != "" {
		return nil, errors.New(`--baseline: with --resume, "latest" may be the run that is resumed; name the baseline's file or ID`)
	}
	if c.baseline != "" {
		if baseline, err = runner.OpenStore().Load(c.baseline); err != nil {
			return nil, fmt.Errorf("--baseline: %w", err)
		}
	}
	return baseline, c.sweep.check()
}

// show prints a run: as JSON with the summary on stderr, or as the summary alone.
func show(cmd *cobra.Command, run *matrix.Run, asJSON bool) error {
	if !asJSON {
		return progress.Summary(cmd.OutOrStdout(), terminalOf(cmd.OutOrStdout()), run)
	}
	_ = progress.Summary(cmd.ErrOrStderr(), terminalOf(cmd.ErrOrStderr()), run) // the run matters more
	return run.Write(cmd.OutOrStdout())
}
