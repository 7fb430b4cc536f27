package runner

import (
	"testing"

	"rocm-matrix/probes/hostinfo"
)

// fill seats cells, each queued on the next of cards if there are any, and returns how many got in.
func fill(s *seats, cards ...*card) int {
	for !s.full() {
		s.take()
		if len(cards) > 0 {
			s.queuer(cards[s.taken%len(cards)])(true)
		}
	}
	return s.taken
}

func TestHowManyCellsAreSeated(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name             string
		jobs, cores, gib int
		apu              bool
		cards            int
		working, queued  int
	}{
		{name: "by cores", cores: 16, gib: 128, cards: 1, working: 16, queued: 32},
		{name: "by memory", cores: 16, gib: 60, cards: 1, working: 16, queued: 20},
		{name: "little memory", cores: 16, gib: 1, cards: 1, working: 1, queued: 1},
		{name: "many cores", cores: 192, gib: 1024, cards: 8, working: 64, queued: 64},
		{name: "an APU", cores: 16, gib: 128, apu: true, cards: 1, working: 16, queued: 16},
		{name: "--jobs is a limit", jobs: 3, cores: 16, gib: 128, cards: 1, working: 3, queued: 3},
		{name: "a timing keeps the only core", cores: 1, cards: 1, working: 1, queued: 1},
		{name: "each card keeps a core", cores: 4, cards: 4, working: 4, queued: 4},
		{name: "an unread host", cards: 1, working: 1, queued: 1},
	} {
		host := hostinfo.Snapshot{AvailableBytes: uint64(c.gib) << 30}
		host.CPUs = c.cores
		var cards []*card
		for range c.cards {
			cards = append(cards, new(card))
		}
		working, queued := fill(newSeats(c.jobs, host, c.apu)), fill(newSeats(c.jobs, host, c.apu), cards...)
		if working != c.working || queued != c.queued {
			t.Errorf("%s: %d seats while all work and %d while all queue, want %d and %d", c.name, working, queued, c.working, c.queued)
		}
	}
}

func TestACellThatWorksAgainTakesItsCoreBack(t *testing.T) {
	t.Parallel()
	var host hostinfo.Snapshot
	host.CPUs = 2
	s, on := newSeats(0, host, false), new(card)
	fill(s)
	first, second := s.queuer(on), s.queuer(on)
	first(true)
	second(true)
	second(true) // each request for the lease says it again
	if s.full() {
		t.Error("two queued cells keep two cores")
	}
	if second(false); !s.full() {
		t.Error("a cell at work has no core")
	}
}
