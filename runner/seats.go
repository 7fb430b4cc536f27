package runner

import (
	"sync"

	"rocm-matrix/probes/hostinfo"
)

// seats admits containers to the host. Each needs a core until all that is left
// of it is its turns on a card. From then on the cells of that card share one,
// for whichever is timing, and the next cells prepare on the others.
type seats struct {
	cores, most int

	mu    sync.Mutex
	freed *sync.Cond
	taken int
	// queued counts, for each card, the seats that need no core of their own.
	queued map[*card]int
}

// newSeats returns room for that many jobs; 0 goes by the host's cores and free memory.
func newSeats(jobs int, host hostinfo.Snapshot, apu bool) *seats {
	// PyTorch with ROCm's libraries takes perJob of memory.
	const perJob, limit = 3 << 30, 64
	s := &seats{cores: jobs, most: jobs, queued: map[*card]int{}}
	s.freed = sync.NewCond(&s.mu)
	if jobs > 0 {
		return s
	}
	s.cores = max(host.CPUs, 1)
	// On an APU nothing prepares during a timing, so more containers would gain nothing.
	if s.most = min(2*s.cores, limit); apu {
		s.most = min(s.cores, limit)
	}
	if host.AvailableBytes > 0 {
		s.most = int(max(min(uint64(s.most), host.AvailableBytes/perJob), 1))
	}
	return s
}

// take waits for a seat.
func (s *seats) take() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.full() {
		s.freed.Wait()
	}
	s.taken++
}

func (s *seats) full() bool {
	busy := s.taken
	for _, cells := range s.queued {
		busy -= max(cells-1, 0)
	}
	return s.taken >= s.most || busy >= s.cores
}

// leave gives a seat back.
func (s *seats) leave() { s.change(func() { s.taken-- }) }

// queue notes that a seated cell only takes turns on a card, until undo is called.
func (s *seats) queue(on *card) (undo func()) {
	s.change(func() { s.queued[on]++ })
	return func() { s.change(func() { s.queued[on]-- }) }
}

func (s *seats) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	s.freed.Broadcast()
}
