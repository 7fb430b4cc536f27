package python

import (
	"encoding/json"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/internal/rig"
)

// reading is in the seconds of testdata/clockwork.py, whose clock is made up.
type reading struct {
	Waking, Busy, Timing float64
	Passes, Gemms        []float64
}

func clockwork(t *testing.T, host string) (r reading) {
	t.Helper()
	cmd := exec.Command(realPython(t).Path, append([]string{"-B", "testdata/clockwork.py"}, strings.Fields(host)...)...)
	cmd.Env = []string{"PYTHONPATH=scripts"}
	out := rig.Run(t, cmd)
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil {
		t.Fatalf("%v\n%s", err, out.Stderr)
	}
	return r
}

func TestAPassReadsTheSameOnAnyCPU(t *testing.T) {
	for host, want := range map[string]float64{
		"5 5": 2e-3, "40 40": 2e-3, "150 150": 2e-3, "40 40 lagging": 2e-3,
		"25 120": 2e-3, // neighbours slow the CPU down during the timing
		// What no flush can hide stays in the time.
		"10 10 blocking": 3e-3,
	} {
		passes := clockwork(t, host).Passes
		if len(passes) != 10 || slices.ContainsFunc(passes, func(got float64) bool { return math.Abs(got/want-1) > 1e-6 }) {
			t.Errorf("launches of %s µs: got %v, want ten of %v", host, passes, want)
		}
	}
}

func TestWakingLeavesAFastGPUCool(t *testing.T) {
	r := clockwork(t, "5 5")
	if share := r.Busy / r.Waking; r.Waking < 0.2 || r.Waking > 0.203 || share < 0.01 || share > 0.03 {
		t.Errorf("the GPU worked for %.0f%% of %.3f s, want 1 to 3%% of 0.2 s", 100*share, r.Waking)
	}
}

func TestATimingIsTakenAgainOnlyWhileTheClocksRise(t *testing.T) {
	// 110 GEMMs take 22 ms, and the ramp, which ends in the last sample, adds 20.5.
	for host, want := range map[string]float64{"5 5": 22e-3, "5 5 ramping": 64.5e-3} {
		r := clockwork(t, host)
		if len(r.Gemms) != 10 || math.Abs(slices.Max(r.Gemms)/200e-6-1) > 1e-6 || math.Abs(r.Timing-want) > 1e-3 {
			t.Errorf("%s: read %v in %.3f s of work, want 200 µs in %.3f s", host, r.Gemms, r.Timing, want)
		}
	}
}
