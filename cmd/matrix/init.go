package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"rocm-matrix/internal/files"
	"rocm-matrix/matrix/starter"
	"rocm-matrix/probes/protocol"
	"rocm-matrix/runner"
)

func newInitCommand() *cobra.Command {
	var engine engineFlags
	var file string
	var force bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first images.yaml from the local images and the GPU found",
		Long: `Init looks into each image that podman holds, and lists those with ROCm or PyTorch,
each with the Python setting that suits it. It pulls nothing.`,
		Example: "  matrix init\n  matrix init -f -    print it instead",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := os.Lstat(file); err == nil && !force {
				return fmt.Errorf("%s exists; give --force to replace it, or -f to write another file", file)
			}
			text, listed, err := firstFile(cmd.Context(), &engine)
			if err != nil {
				return err
			}
			if file == "-" {
				_, err := io.WriteString(cmd.OutOrStdout(), text)
				return err
			}
			if err := files.Write(file, []byte(text), 0o644); err != nil {
				return fmt.Errorf("write %s: %w", file, err)
			}
			what := fmt.Sprintf("%d of the local images", listed)
			if listed == 0 {
				what = "public images, as no local one has ROCm"
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s with %s. \"matrix plan\" shows the cells, and \"matrix run\" tests them.\n", file, what)
			return nil
		},
	}
	cmd.Flags().StringVarP(&file, "file", "f", defaultFile, "the file to write, or - for stdout")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	engine.bind(cmd)
	return cmd
}

// firstFile works without podman too, from the GPU alone.
func firstFile(ctx context.Context, engine *engineFlags) (text string, listed int, err error) {
	var images []starter.Image
	r, host, err := openHost(ctx, engine)
	if err == nil {
		defer r.Close()
		images, err = localImages(ctx, r)
	}
	if err != nil {
		warn(err)
	}
	text, listed = starter.Write(host.GPUs, images)
	return text, listed, ctx.Err()
}

func localImages(ctx context.Context, r *runner.Runner) ([]starter.Image, error) {
	held, err := r.Images(ctx)
	var names []string
	for _, image := range held {
		names = append(names, slices.Min(image.Names))
	}
	slices.Sort(names)
	images := make([]starter.Image, len(names))
	takeStock(ctx, r, names, []string{"--loaded"}, func(i int, inventory protocol.Inventory, err error) {
		if images[i].Name = names[i]; err == nil {
			images[i].Inventory = &inventory
		}
	})
	return images, err
}
