package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"rocm-matrix/matrix"
	"rocm-matrix/probes/hostinfo"
	"rocm-matrix/runner"
	"rocm-matrix/runner/doctor"
)

func newDoctorCommand() *cobra.Command {
	var plan planFlags
	var engine engineFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that this host can run a sweep, and say how to mend it",
		Long: `Doctor checks podman, the GPU's devices and access to them, the kernel and firmware,
GPU memory and free disk. It exits with 3 if a problem prevents every test.`,
		Example: "  matrix doctor\n  matrix doctor --json --connection gpu-box",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := examine(cmd.Context(), &plan, &engine)
			if err != nil {
				return err
			}
			if asJSON {
				err = printIndented(cmd.OutOrStdout(), report)
			} else {
				err = report.WriteText(cmd.OutOrStdout())
			}
			if err != nil || report.OK {
				return err
			}
			return exitCode(exitUntested)
		},
	}
	cmd.Flags().StringVarP(&plan.file, "file", "f", "", "look for the devices that this image set names (default ./"+defaultFile+", if there is one)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	engine.bind(cmd)
	return cmd
}

func examine(ctx context.Context, plan *planFlags, engine *engineFlags) (doctor.Report, error) {
	r, host, openErr := openHost(ctx, engine)
	local := func() ([]matrix.LocalImage, error) { return nil, nil }
	if openErr == nil {
		defer r.Close()
		local = func() ([]matrix.LocalImage, error) { return r.Images(ctx) }
	}
	var cells []matrix.Cell
	if c, err := plan.config(nil); err == nil {
		planned, _ := c.Plan(local) // what else is wrong with the file is for "matrix plan" to say
		cells = planned.Cells
	} else if plan.file != "" {
		return doctor.Report{}, err
	} else if !errors.Is(err, errNoFile) {
		warn(err)
	}
	if openErr != nil {
		return doctor.Examine(host, doctor.Engine{Error: openErr.Error()}, cells), ctx.Err()
	}
	return r.Examine(ctx, cells), ctx.Err()
}

// openHost returns the host even where its podman fails, if that is this machine.
func openHost(ctx context.Context, engine *engineFlags) (*runner.Runner, hostinfo.Snapshot, error) {
	r, err := runner.Open(ctx, engine.options())
	if err == nil {
		return r, r.Snapshot(), nil
	}
	var host hostinfo.Snapshot
	if engine.connection+os.Getenv("CONTAINER_HOST")+os.Getenv("CONTAINER_CONNECTION") == "" {
		host, _ = runner.ReadHost(ctx) // if this fails too, err has the same reason
	}
	return nil, host, err
}
