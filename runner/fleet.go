package runner

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/runner/internal/lease"
)

// device is a GPU within a sweep.
type device struct {
	gpu    matrix.GPU
	card   *card
	memory *lease.Memory
	// load counts the cells on it, under the sweep's mutex.
	load int
}

// fleet is the GPUs of a sweep.
type fleet struct {
	columns [][]*device
	cards   map[string]*card
	// apu is the lease of the host's APU, if the sweep uses one.
	apu *lease.Card
}

func (l launcher) newFleet(wanted []string, apu bool) (*fleet, error) {
	columns, err := l.chooseGPUs(wanted)
	if err != nil {
		return nil, err
	}
	f := &fleet{cards: map[string]*card{}}
	for _, gpus := range columns {
		var column []*device
		for _, gpu := range gpus {
			gpu.APU = gpu.APU || apu
			c, err := f.card(l.cardName(gpu))
			if err != nil {
				f.close()
				return nil, err
			}
			if gpu.APU {
				f.apu = c.lease
			}
			column = append(column, &device{gpu: gpu, card: c, memory: lease.NewMemory(gpu.MemoryBytes)})
		}
		f.columns = append(f.columns, column)
	}
	return f, nil
}

func (f *fleet) card(name string) (*card, error) {
	if c, ok := f.cards[name]; ok {
		return c, nil
	}
	c := &card{lease: lease.NewCard(lockDir(), name)}
	var err error
	if c.presence, err = c.lease.Announce(); err != nil {
		return nil, err
	}
	c.life, c.die = context.WithCancelCause(context.Background())
	f.cards[name] = c
	return c, nil
}

func (f *fleet) close() {
	for _, c := range f.cards {
		c.presence.Close()
	}
}

// has reports whether the GPU of that ID is in the fleet.
func (f *fleet) has(id string) bool {
	return slices.ContainsFunc(f.columns, func(column []*device) bool { return inColumn(column, id) })
}

// inColumn reports whether a column has the GPU of that ID. One that the host does not show may be any.
func inColumn(column []*device, id string) bool {
	return slices.ContainsFunc(column, func(d *device) bool { return d.gpu.ID == id || d.gpu.ID == "" })
}

// idlest returns the device of a column with the fewest cells, passing over those that have stopped answering.
func idlest(column []*device) *device {
	const dead = 1 << 20
	weight := func(d *device) int {
		if d.card.life.Err() != nil {
			return dead
		}
		return d.load
	}
	return slices.MinFunc(column, func(a, b *device) int { return weight(a) - weight(b) })
}

// cardName is the key of a GPU's lease. Partitions share their card's power and
// memory; APUs, such as a node of MI300A, share the host's.
func (l launcher) cardName(gpu matrix.GPU) string {
	name, _, _ := strings.Cut(cmp.Or(gpu.PCI, gpu.ID), ".")
	if gpu.APU && len(l.host.GPUs) > 1 {
		name = "apu"
	}
	if l.host.Root != "" {
		name += "-" + digest(l.host.Root)[:8]
	}
	return l.host.ID + "-" + name
}

// lockDir is not TMPDIR, which differs between the users and jobs that must meet there.
func lockDir() string { return cmp.Or(os.Getenv("MATRIX_LOCK_DIR"), "/tmp") }
