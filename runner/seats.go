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
	// queued counts, for each card, the cells that share its one core.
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
	perCore := 2
	if apu {
		perCore = 1 // nothing prepares during a timing there, so more containers would gain nothing
	}
	s.most = min(perCore*s.cores, limit)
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

// queuer returns the function by which one seated cell says whether it only takes turns on a card.
func (s *seats) queuer(on *card) func(queued bool) {
	was := false
	return func(queued bool) {
		s.change(func() {
			switch {
			case queued && !was:
				s.queued[on]++
			case was && !queued:
				s.queued[on]--
			}
			was = queued
		})
	}
}

func (s *seats) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	s.freed.Broadcast()
}
