package kernelbench

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/matrix"
	"rocm-matrix/probes/protocol"
)

func entry(mean float64, hash string) string {
	return fmt.Sprintf(`{"mean": %g, "std": 0, "min": %[1]g, "max": %[1]g, "num_trials": 100, "gpu_type": "x", "hash": %q}`, mean, hash)
}

func mustRead(t *testing.T, format string, args ...any) Baseline {
	t.Helper()
	b, err := Read("file", fmt.Appendf(nil, format, args...))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestFaults(t *testing.T) {
	one := func(fields string) string { return `{"level1": {"a.py": {` + fields + `}}}` }
	for text, want := range map[string]string{
		`[]`:                      "not a JSON object of levels",
		`{"level1": {`:            "not a JSON object of levels",
		`{}`:                      "holds no problem",
		`{"level1": null}`:        "level1: want an object of problems",
		`{"level1": {"a.py": 3}}`: "level1/a.py: want an object of timings",
		`{"a": 1, "b": 2}`:        "a: want an object of problems\nfile: b: want",
		one(`"mean": "1"`):        `"mean" is missing or is not a number`,
		one(`"mean": 1, "std": 0, "max": 1, "num_trials": 1`):             `"min" is missing`,
		one(`"mean": 3, "std": 0, "min": 1, "max": 2, "num_trials": 1`):   "not 1, 3 and 2",
		one(`"mean": 0, "std": 0, "min": 0, "max": 0, "num_trials": 1`):   "want 0 < min",
		one(`"mean": 1, "std": -1, "min": 1, "max": 1, "num_trials": 1`):  `"std" is negative`,
		one(`"mean": 1, "std": 0, "min": 1, "max": 1, "num_trials": 0`):   "below 1",
		one(`"mean": 1, "std": 0, "min": 1, "max": 1, "num_trials": 1.5`): `"num_trials" cannot be`,
	} {
		if _, err := Read("file", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestScores(t *testing.T) {
	const shape = `{"level1": {"10_same": %s, "2_twice": %s, "3_more": %s, "4_resized": %s}, "level2": {"broke": %s, "mended": %s, %q: null}}`
	four := entry(4, "h")
	before := mustRead(t, shape, four, four, four, four, four, `{"error": "no"}`, "old")
	after := mustRead(t, shape, four, entry(2, "h"), entry(1, "h"), entry(0.1, "other"), "null", four, "new")
	c, err := Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	// Exactly twice as fast is not above 2, and failures stay in the denominator.
	if c.Problems != 5 || c.Fast0 != 0.6 || c.Fast1 != 0.4 || c.Fast2 != 0.2 || math.Abs(c.Geomean-2) > 1e-12 || !c.Verified {
		t.Errorf("got %+v", c)
	}
	const want = `file against file

problem         baseline ms  candidate ms  speed-up
level1/2_twice  4            2             2.00x
level1/3_more   4            1             4.00x
level1/10_same  4            4             1.00x
level2/broke    4            failed        -
level2/mended   failed       4             -

level   problems  geomean  fast_0  fast_1  fast_2
level1  3         2.00x    1.000   0.667   0.333
level2  2         -        0.000   0.000   0.000
all     5         2.00x    0.600   0.400   0.200

Left out, being on one side only: 2.

Left out, since their hashes differ: level1/4_resized.
`
	if c.String() != want {
		t.Errorf("got\n%s\nwant\n%s", c, want)
	}
}

func TestUnverifiedWithoutHashes(t *testing.T) {
	const shape = `{"level1": {%q: %s}}`
	ours := mustRead(t, shape, "a", entry(1, "h"))
	if c, _ := Compare(mustRead(t, shape, "a", entry(2, "")), ours); c.Verified || !strings.Contains(c.String(), "UNVERIFIED") {
		t.Errorf("got\n%s", c)
	}
	if _, err := Compare(mustRead(t, shape, "b", entry(2, "")), ours); err == nil {
		t.Error("baselines with no problem in common were compared")
	}
}

func sampleRun() *matrix.Run {
	result := func(name, gpu string) matrix.Result {
		return matrix.Result{
			Name: name, Host: "h", GPU: gpu, Simulated: true,
			Stages: []matrix.Stage{
				{Name: "kernelbench.eager.level1/a.py", Outcome: protocol.OK},
				{Name: "kernelbench.compiled.level1/a.py", Outcome: protocol.Skipped},
				{Name: "kernelbench.eager.level2/b.py", Outcome: protocol.Failed},
			},
			Metrics: []matrix.Metric{{
				Name: "kernelbench.eager", Params: map[string]string{"level": "level1", "problem": "a.py", "hash": "ab"},
				Value: 2.0 / 3, Samples: []float64{0.5, 0.5, 1},
			}},
		}
	}
	trial := result("one", "0")
	trial.Trial = &matrix.Trial{}
	return &matrix.Run{
		Hosts:   []matrix.Host{{ID: "h", GPUs: []matrix.GPU{{ID: "0", Name: "Small"}, {ID: "1", Name: "Big"}}}},
		Results: []matrix.Result{result("one", "0"), result("one", "1"), result("../two", "0"), trial, {Name: "other"}},
	}
}

func TestSelect(t *testing.T) {
	for selector, want := range map[string]string{
		"":                "one,gpu=0,eager one,gpu=1,eager ../two,gpu=0,eager",
		"Big":             "one,gpu=1,eager",
		"one,gpu=0,eager": "one,gpu=0,eager",
		"mode=compiled":   "no compiled problem ran",
		"other":           `no cell matches "other"`,
	} {
		baselines, err := Select(sampleRun(), selector)
		var labels []string
		for _, b := range baselines {
			labels = append(labels, b.Label)
		}
		if got := strings.Join(labels, " "); got != want && !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %q, %v; want %q", selector, got, err, want)
		}
	}
}

func TestExport(t *testing.T) {
	dir := t.TempDir()
	paths, err := Export(sampleRun(), "gpu=0", dir)
	want := []string{dir + "/one,gpu=0/baseline_time_torch.json", dir + "/_two,gpu=0/baseline_time_torch.json"}
	if err != nil || !slices.Equal(paths, want) {
		t.Fatalf("wrote %q, %v; want %q", paths, err, want)
	}
	if _, err := Export(sampleRun(), "Big", dir); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(filepath.Join(dir, "baseline_time_torch.json"))
	compact, _ := json.Marshal(json.RawMessage(data))
	const file = `{"level1":{"a.py":{"mean":0.667,"std":0.236,"min":0.5,"max":1,"num_trials":3,"hardware":"Big",` +
		`"device":"cuda:0","hash":"ab","simulated":true}},"level2":{"b.py":null}}`
	if string(compact) != file {
		t.Errorf("got  %s\nwant %s", compact, file)
	}
	if got := mustRead(t, "%s", data).String(); got != "file: 2 problems, 1 failed, 1 with a hash (simulated)" {
		t.Errorf("read back as %q", got)
	}
}

func TestARunWithNoProblemsSaysWhy(t *testing.T) {
	for want, stages := range map[string][]matrix.Stage{
		"kernelbench skipped in a: no Python to run it": {{Name: "kernelbench", Outcome: protocol.Skipped, Detail: "no Python to run it"}},
		"kernelbench.problems failed in a: no folder":   {{Name: "kernelbench.problems", Outcome: protocol.Failed, Detail: "no folder"}},
		`add "kernelbench" to the suites`:               {{Name: "gemm", Outcome: protocol.OK}},
		"no cell got as far as a stage":                 nil,
	} {
		_, err := Export(&matrix.Run{Results: []matrix.Result{{Name: "a", Stages: stages}}}, "", t.TempDir())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFilesRoundingIsNoSpeedup(t *testing.T) {
	const shape = `{"level1": {"a": %s, "b": %s}}`
	exact, rounded := mustRead(t, shape, entry(1.236, "h"), entry(1.234, "h")), mustRead(t, shape, entry(1.24, "h"), entry(1.23, "h"))
	for _, sides := range [][2]Baseline{{exact, rounded}, {rounded, exact}} {
		if c, err := Compare(sides[0], sides[1]); err != nil || c.Fast1 != 0 || c.Geomean != 1 {
			t.Errorf("%v\n%s", err, c)
		}
	}
}
