package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// The defaults of a Timing.
const (
	defaultWarmFor = 200 * time.Millisecond
	defaultSamples = 10
)

// While the GPU wakes, it works and then rests for at least this long.
const (
	burst = 100 * time.Microsecond
	rest  = 10 * time.Millisecond
)

// rise is how much faster a timing's second half must be than its first to show that the clocks were still rising.
const rise = 1.02

// NoWait is the WarmFor of a GPU whose clocks have risen already. It leaves only the counted warm-up.
const NoWait time.Duration = -1

// Timing says how to time an operation.
type Timing struct {
	// Warm-up is bursts of work for WarmFor, 200 ms if that is zero, and then Warmup iterations.
	Warmup  int
	WarmFor time.Duration
	// Iterations are timed, in Samples batches of nearly equal size: 10 if that is zero.
	Iterations, Samples int
	// Warmed, if set, runs between warm-up and timing, for instance to poison the output.
	Warmed func() error
	// Before, if set, queues untimed work before each batch, for instance a cache flush.
	Before func() error
}

// Times holds the seconds that one iteration took, in each batch.
type Times []float64

// Median returns the middle time.
func (t Times) Median() float64 {
	sorted := slices.Sorted(slices.Values(t))
	return (sorted[(len(t)-1)/2] + sorted[len(t)/2]) / 2
}

// rising reports whether a batch after the middle was clearly faster than any up
// to it. The fastest are compared because a disturbance only slows a batch.
func (t Times) rising() bool {
	half := (len(t) + 1) / 2
	return len(t) > 1 && slices.Min(t[:half]) > rise*slices.Min(t[half:])
}

// Rates returns work per second for each batch, given the work of one iteration.
func (t Times) Rates(work float64) []float64 {
	rates := make([]float64, len(t))
	for i, seconds := range t {
		rates[i] = work / seconds
	}
	return rates
}

// Time measures an operation, which queues work and does not wait for it, by
// the GPU's own clock. Hold the exclusive lease.
//
// Some GPUs raise their clocks only under unbroken work. A timing that shows
// them rising counts as warm-up and is taken again, until that has lasted 200 ms.
func (d *Device) Time(t Timing, operation func() error) (Times, error) {
	t.Iterations = max(t.Iterations, 1)
	events, err := d.newEvents(2 * min(cmp.Or(t.Samples, defaultSamples), t.Iterations))
	defer d.destroyEvents(events)
	if err != nil {
		return nil, err
	}
	if err := d.warm(t, operation); err != nil {
		return nil, err
	}
	t.WarmFor = NoWait
	enough := time.Now().Add(defaultWarmFor)
	for {
		last := time.Now().After(enough)
		times, err := d.batches(t, events, operation)
		if err != nil || last || !times.rising() {
			return times, err
		}
		if err := d.warm(t, operation); err != nil {
			return nil, err
		}
	}
}

// batches times one batch for each pair of events. All are queued before any is
// waited for, so the GPU does not idle between them.
func (d *Device) batches(t Timing, events []uintptr, operation func() error) (Times, error) {
	times := make(Times, len(events)/2)
	batch := func(i int) int { return (t.Iterations + i) / len(times) } // these add up to Iterations
	for i := range times {
		if err := d.bracket(t.Before, events[2*i], events[2*i+1], batch(i), operation); err != nil {
			return nil, err
		}
	}
	if err := d.runtime.call(d.api.prefix+"EventSynchronize", events[len(events)-1]); err != nil {
		return nil, err
	}
	for i := range times {
		seconds, err := d.elapsed(events[2*i], events[2*i+1])
		if err != nil {
			return nil, err
		}
		times[i] = seconds / float64(batch(i))
	}
	return times, nil
}

// warm wakes the GPU, and then queues the counted iterations, which the timed ones follow with no gap.
//
// Waking alternates bursts with rests. Unbroken work would also raise the
// clocks, but it takes a large GPU to its power limit, and the timing would then
// catch the limiter at some point of its swing. Even with bursts of a millisecond,
// the next cell would be timed on a chip that this one has heated.
func (d *Device) warm(t Timing, operation func() error) error {
	awake := time.Now().Add(cmp.Or(t.WarmFor, defaultWarmFor))
	for count := 1; time.Now().Before(awake); {
		began := time.Now()
		if err := repeat(count, operation); err != nil {
			return err
		}
		if err := d.Sync(); err != nil {
			return err
		}
		if busy := time.Since(began); busy < burst {
			count *= 2
		} else {
			time.Sleep(min(max(busy, rest), time.Until(awake)))
		}
	}
	if err := repeat(t.Warmup, operation); err != nil {
		return err
	}
	if t.Warmed != nil {
		return t.Warmed()
	}
	return nil
}

// bracket queues one batch between two events.
func (d *Device) bracket(before func() error, begin, end uintptr, count int, operation func() error) error {
	if before != nil {
		if err := before(); err != nil {
			return err
		}
	}
	record := d.api.prefix + "EventRecord"
	if err := d.runtime.call(record, begin, 0); err != nil {
		return err
	}
	if err := repeat(count, operation); err != nil {
		return err
	}
	return d.runtime.call(record, end, 0)
}

func repeat(count int, operation func() error) error {
	for range count {
		if err := operation(); err != nil {
			return err
		}
	}
	return nil
}

// ErrNoTime says that the GPU's clock did not advance over a batch, so no speed can be stated.
var ErrNoTime = errors.New("the GPU's events measured no time")

func (d *Device) elapsed(begin, end uintptr) (float64, error) {
	var ms float32
	if err := d.runtime.call(d.api.prefix+"EventElapsedTime", uintptr(out(&ms)), begin, end); err != nil {
		return 0, err
	}
	if !(ms > 0) {
		return 0, fmt.Errorf("%w: %sEventElapsedTime gave %g ms", ErrNoTime, d.api.prefix, ms)
	}
	return float64(ms) / 1000, nil
}

func (d *Device) newEvents(count int) ([]uintptr, error) {
	events := make([]uintptr, count)
	for i := range events {
		if err := d.runtime.call(d.api.prefix+"EventCreate", uintptr(out(&events[i]))); err != nil {
			return events[:i], err
		}
	}
	return events, nil
}

func (d *Device) destroyEvents(events []uintptr) {
	for _, event := range events {
		_ = d.runtime.call(d.api.prefix+"EventDestroy", event) // the timing's own error says more
	}
}
