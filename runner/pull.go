package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
)

// PullPolicy says when to download an image.
type PullPolicy string

// The policies. The empty one is PullMissing.
const (
	PullMissing PullPolicy = "missing"
	PullAlways  PullPolicy = "always"
	PullNever   PullPolicy = "never"
)

const (
	// defaultPullTimeout is long because unpacking a layer of many GB shows no progress.
	defaultPullTimeout = 20 * time.Minute
	parallelPulls      = 2
	pullTries          = 4
)

// wantsPull reports whether the policy has an image downloaded. One that was built here has no registry.
func (s *sweep) wantsPull(ctx context.Context, i *image) bool {
	switch {
	case i.err != nil, s.options.Pull == PullNever, strings.HasPrefix(i.ref, "localhost/"):
		return false
	case i.id == "":
		return true
	case s.options.Pull == PullAlways && !strings.HasPrefix(i.id, "sha256:"+strings.TrimPrefix(i.ref, "sha256:")):
		local, _ := s.engine.ImageID(ctx, "localhost/"+i.ref)
		return local != i.id
	default:
		return false
	}
}

// fetch pulls images in order, a few at a time, and hands on each one's tasks.
// Inherited are the IDs of the images that podman holds only because the resumed run pulled them.
func (s *sweep) fetch(ctx context.Context, images []*image, inherited []string) {
	if len(images) == 0 {
		return
	}
	// Pulls run ahead of the tests, but not far where disk is to be saved, or where they hold up an APU's timings.
	ahead := len(images)
	var before []matrix.LocalImage
	var err error
	if s.options.Prune {
		before, err = s.engine.Images(ctx)
		before = slices.DeleteFunc(before, func(old matrix.LocalImage) bool { return slices.Contains(inherited, old.ID) })
		if ctx.Err() != nil {
			return
		}
		s.complain("list the images, so none is pruned", err)
		ahead = parallelPulls + len(s.fleet.cards) // each card may hold one back as its canary
	} else if s.fleet.apu != nil {
		ahead = s.seats.most
	}
	untried, pulls := semaphore.NewWeighted(int64(ahead)), semaphore.NewWeighted(parallelPulls)
	for _, i := range images {
		if untried.Acquire(ctx, 1) != nil || pulls.Acquire(ctx, 1) != nil {
			return
		}
		s.helpers.Go(func() {
			ours := s.options.Prune && err == nil && i.known() == ""
			if ours {
				s.owe(i.ref)
			}
			s.download(ctx, i)
			pulls.Release(1)
			switch id := i.known(); {
			case !ours:
			case id == "" && ctx.Err() != nil:
				ours = false // podman may yet finish the pull, so the debt stays for a resumed run
			case id == "" || slices.ContainsFunc(before, func(old matrix.LocalImage) bool { return old.ID == id }):
				ours = false
				s.store.settleDebt(s.id, i.ref)
			}
			i.afterwards(func() {
				s.helpers.Go(func() {
					defer untried.Release(1)
					if ours {
						s.prune(ctx, i)
					}
				})
			})
			s.release(slices.Concat(i.tasks, i.arrive()))
		})
	}
}

func (s *sweep) download(ctx context.Context, i *image) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	i.afterwards(cancel)
	progress := func(done, total int) {
		for _, t := range i.tasks {
			if !t.claimed.Load() {
				s.emit(matrix.Progress{Index: t.index, Phase: matrix.Pulling, Done: done, Total: total})
			}
		}
	}
	id := ""
	err := s.quietly(ctx, func() error {
		progress(0, 0)
		return s.pull(ctx, i.ref, s.options.PullTimeout, progress)
	})
	if err == nil {
		id, err = s.engine.ImageID(ctx, i.ref)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.id, i.err = id, err
}

// quietly does work for the CPU and the disk at a time when no APU is being timed.
func (s *sweep) quietly(ctx context.Context, work func() error) error {
	if s.fleet.apu != nil {
		holder := s.fleet.apu.Holder()
		defer holder.Release()
		if err := holder.Acquire(ctx, false); err != nil {
			return err
		}
	}
	return work()
}

var rateLimited = regexp.MustCompile(`(?i)too ?many ?requests|rate limit`)

// pull downloads an image, and tries again after a failure that may pass.
func (r *Runner) pull(ctx context.Context, ref string, stall time.Duration, progress func(done, total int)) error {
	if strings.HasPrefix(ref, "localhost/") {
		return errors.New(notHeld(ref))
	}
	for try, pause := 1, time.Second; ; try, pause = try+1, 3*pause {
		err := r.engine.Pull(ctx, ref, stall, progress)
		if err == nil || try == pullTries {
			return err
		}
		cause := verdict.Classify(matrix.Cell{}, matrix.GPU{}, verdict.Observed{EngineError: err.Error()}).Cause
		if passing := cause == matrix.EngineError || rateLimited.MatchString(err.Error()); !passing || !sleep(ctx, pause) {
			return err
		}
	}
}

func notHeld(ref string) string { return fmt.Sprintf("podman holds no image named %s", ref) }
