package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/internal/sample"
	"rocm-matrix/probes/protocol"
)

type results = []matrix.Result

func gemm(tflops float64, samples ...float64) matrix.Result {
	return sample.Pass("a", sample.GEMM("gemm", tflops, samples...))
}

func with(result matrix.Result, change func(*matrix.Result)) matrix.Result {
	change(&result)
	return result
}

func noPython(native matrix.Status) matrix.Result {
	return with(sample.Failed("a", matrix.NoPy312, matrix.NoPython), func(r *matrix.Result) { r.NativeStatus = native })
}

// checks is a cell whose first check fails, whatever its second does.
func checks(second protocol.Outcome) results {
	return results{with(sample.Failed("a", matrix.Fail, matrix.CheckFailed), func(r *matrix.Result) {
		r.Stages = []matrix.Stage{{Name: "check.a", Outcome: protocol.Failed}, {Name: "check.b", Outcome: second}}
	})}
}

func findings(changes *Changes) string {
	var all []string
	for _, cell := range changes.Cells {
		for _, finding := range cell.Findings {
			all = append(all, fmt.Sprint(finding.Kind, " ", strings.Fields(finding.Subject)[0]))
		}
	}
	return strings.Join(all, ", ")
}

func TestDiff(t *testing.T) {
	crash, invalid := sample.Failed("a", matrix.Fail, matrix.Crash), sample.Failed("a", matrix.InvalidFunc, matrix.MissingKernels)
	untested := sample.Failed("a", matrix.Untested, matrix.DiskFull)
	metric := func(m matrix.Metric) results { return results{sample.Pass("a", m)} }
	micros := func(value float64) results {
		return metric(matrix.Metric{Name: "mhc.static", Unit: "µs", Better: "lower", Value: value})
	}
	repeats := func(middle float64, n int) results {
		return sample.Repeated("a", "default", nil, sample.Around(middle, n)...)
	}
	advisory := func(outcome protocol.Outcome) results {
		return results{with(gemm(30), func(r *matrix.Result) {
			r.Stages = []matrix.Stage{{Name: "kernels.rope", Advisory: true, Outcome: outcome}}
		})}
	}
	smaller := sample.GEMM("gemm", 5)
	smaller.Params["size"] = "256"

	for name, c := range map[string]struct {
		before, after results
		want          string
	}{
		"the same":                     {results{gemm(30)}, results{gemm(30)}, ""},
		"broke":                        {results{gemm(30)}, results{crash}, "regression status"},
		"mended":                       {results{crash}, results{gemm(30)}, "improvement status"},
		"fails in another way":         {results{crash}, results{invalid}, "note status, note native_status"},
		"untested now":                 {results{gemm(30)}, results{untested}, "warning status"},
		"untested then":                {results{untested}, results{crash}, "warning status"},
		"killed before its turn":       {results{gemm(30)}, results{with(gemm(1), func(r *matrix.Result) { r.Status = "" })}, "warning status"},
		"new and failing":              {nil, results{crash}, "warning status"},
		"gone":                         {results{gemm(30)}, nil, "note status"},
		"stack broke behind no Python": {results{noPython(matrix.Pass)}, results{noPython(matrix.InvalidFunc)}, "regression native_status"},
		"probe no longer starts": {
			results{noPython(matrix.Pass)}, results{with(crash, func(r *matrix.Result) { r.NativeStatus, r.Stages = "", nil })},
			"note status, regression native_status",
		},
		"slower":                        {results{gemm(30)}, results{gemm(25)}, "regression gemm"},
		"faster":                        {results{gemm(25)}, results{gemm(30)}, "improvement gemm"},
		"tight samples prove nothing":   {results{gemm(30, 29.99, 30, 30.01)}, results{gemm(28, 27.99, 28, 28.01)}, ""},
		"scattered samples":             {results{gemm(30, 22, 27, 30, 34, 38)}, results{gemm(25, 19, 22, 25, 29, 33)}, "warning gemm"},
		"contended":                     {results{gemm(30)}, results{with(gemm(15), func(r *matrix.Result) { r.Flag(matrix.Contended) })}, "warning gemm"},
		"a longer time":                 {micros(40), micros(50), "regression mhc.static"},
		"a shorter time":                {micros(50), micros(40), "improvement mhc.static"},
		"down to nothing":               {results{gemm(30)}, results{gemm(0)}, "regression gemm"},
		"other parameters":              {results{gemm(30)}, metric(smaller), "warning gemm"},
		"another library":               {metric(sample.GEMM("torch.gemm", 60)), results{gemm(30)}, "warning torch.gemm"},
		"a speed-up is no speed":        {metric(matrix.Metric{Name: "mhc.speedup", Value: 10}), metric(matrix.Metric{Name: "mhc.speedup", Value: 5}), ""},
		"repeats show a small loss":     {repeats(30, 10), repeats(28.5, 10), "regression gemm"},
		"but not below the least":       {repeats(30, 10), repeats(29.6, 10), ""},
		"too few repeats for a small":   {repeats(30, 3), repeats(28.5, 3), ""},
		"too few repeats, a large loss": {repeats(30, 3), repeats(20, 3), "regression gemm"},
		"one container of ten broke":    {repeats(30, 10), append(repeats(30, 9), crash), "regression status"},
		"one container was untested":    {repeats(30, 10), append(repeats(30, 9), untested), ""},
		"an advisory stage broke":       {advisory(protocol.OK), advisory(protocol.Failed), "warning kernels.rope"},
		"a second check broke":          {checks(protocol.OK), checks(protocol.Failed), "regression check.b"},
		"both checks failed then too":   {checks(protocol.Failed), checks(protocol.Failed), ""},
		"failed sometimes, now always":  {append(repeats(30, 2), crash), results{crash, crash, crash}, "warning status"},
		"a failed trial":                {results{gemm(30)}, results{gemm(30), with(crash, func(r *matrix.Result) { r.Trial = &matrix.Trial{} })}, ""},
	} {
		changes := diff(sample.Run(c.before...), sample.Run(c.after...))
		if got := findings(changes); got != c.want || changes.regressed() != strings.Contains(c.want, "regression") {
			t.Errorf("%s: got %q (regressed: %t), want %q", name, got, changes.regressed(), c.want)
		}
	}
}

func TestDiffKeepsGPUsApart(t *testing.T) {
	hardware := sample.Run(with(gemm(600), func(r *matrix.Result) { r.Simulated = false }))
	hardware.Simulated = false
	partitioned := sample.Run(gemm(600))
	partitioned.Hosts[0].GPUs[0].Partition = "CPX/NPS4"
	for name, before := range map[string]*matrix.Run{"real against simulated": hardware, "another partition mode": partitioned} {
		if changes := diff(before, sample.Run(gemm(30))); changes.Compared != 0 || changes.regressed() {
			t.Errorf("%s: %+v", name, changes)
		}
	}
}

func TestDiffSeesALossInManyImagesAtOnce(t *testing.T) {
	for _, slowed := range []int{10, 20} {
		var before, after results
		for i, reading := range sample.Around(30, 20) {
			before = append(before, sample.Pass(fmt.Sprint(i), sample.GEMM("gemm", 30)))
			if i < slowed {
				reading *= 0.7
			}
			after = append(after, sample.Pass(fmt.Sprint(i), sample.GEMM("gemm", reading)))
		}
		if got := strings.Count(findings(diff(sample.Run(before...), sample.Run(after...))), "regression"); got != slowed {
			t.Errorf("found %d of %d regressions", got, slowed)
		}
	}
}

func TestDiffDoesNotTakeAnUpgradeForNoise(t *testing.T) {
	var before, after results
	for i := range 10 {
		before = append(before, sample.Pass(fmt.Sprint(i), sample.GEMM("gemm", 30)))
		after = append(after, sample.Pass(fmt.Sprint(i), sample.GEMM("gemm", float64(22-2*i))))
		after[i].ImageID = "sha256:upgraded"
	}
	if got := strings.Count(findings(diff(sample.Run(before...), sample.Run(after...))), "regression"); got != 10 {
		t.Errorf("found %d of 10 losses between 27%% and 87%%", got)
	}
}

func TestDiffDoesNotTakeUnequalChangesForNoise(t *testing.T) {
	for name, c := range map[string]struct {
		speeds  []float64
		rebuilt bool
		want    int
	}{
		"losses alone, with no known cause": {[]float64{1, 0.95, 0.85, 0.75, 0.65, 0.55, 0.45, 0.4}, false, 6},
		"half of a rebuild is slower":       {[]float64{0.81, 0.82, 0.85, 0.88, 0.92, 1.004, 0.997, 1, 1.009, 0.995}, true, 4},
		"one loss among gains":              {[]float64{0.81, 1, 1.05, 1.08, 1.1, 1.13, 1.15, 1.18, 1.2, 1.002}, true, 1},
		"gains and losses with no cause":    {[]float64{0.85, 1.16, 0.9, 1.1, 0.95, 1.05, 1, 0.98}, false, 0},
	} {
		var before, after results
		for i, speed := range c.speeds {
			before = append(before, sample.Pass(fmt.Sprint(i), sample.GEMM("gemm", 30)))
			if after = append(after, sample.Pass(fmt.Sprint(i), sample.GEMM("gemm", 30*speed))); c.rebuilt {
				after[i].ImageID = "sha256:rebuilt"
			}
		}
		if got := strings.Count(findings(diff(sample.Run(before...), sample.Run(after...))), "regression"); got != c.want {
			t.Errorf("%s: found %d regressions, want %d", name, got, c.want)
		}
	}
}

func TestDiffText(t *testing.T) {
	before, after := sample.Run(gemm(30)), sample.Run(gemm(24), sample.Failed("::error::b\n##[error]", matrix.Fail, matrix.Crash))
	after.Hosts[0].Kernel, after.Hosts[0].GPUs[0].Firmware = "6.19.0", "0x83"
	after.Results[0].ImageID, after.Results[0].Versions = "sha256:0123456789abcdef", map[string]string{"rocm": "7.3.0"}
	after.Results[0].Env = map[string]string{"HF_TOKEN": "hf_abcdef"}
	var got strings.Builder
	if err := diff(before, after).Write(&got); err != nil {
		t.Fatal(err)
	}
	want := `Changes from 2026-02-02 10:00 to 2026-02-02 10:00 UTC
SIMULATED: figures from the software GPU say nothing about hardware.
Host firmware: 0x80 → 0x83
Host kernel: 6.18.4 → 6.19.0

Cell a on Simulated APU
  REGRESSION   gemm (dtype=fp16, library=rocblas, size=4096): 30.0 → 24.0 TFLOPS, -20%
  note         image ID: ca978112ca1b → 0123456789ab
  note         rocm: 7.2.0 → 7.3.0
  note         HF_TOKEN: unset → ***

Cell ::error::b ## [error] on Simulated APU
  warning      status: new cell: FAIL (crash): evidence of crash

1 of 1 cell regressed.
`
	if got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, want)
	}
}

func TestGate(t *testing.T) {
	crash, other := sample.Failed("a", matrix.Fail, matrix.Crash), sample.Pass("other")
	expect := func(result matrix.Result, status matrix.Status) matrix.Result {
		return with(result, func(r *matrix.Result) { r.Expected, r.ExpectSet = status, true })
	}
	floor := with(gemm(20), func(r *matrix.Result) { r.Min = map[string]float64{"gemm": 25} })
	for name, c := range map[string]struct {
		baseline, run results
		want          int
	}{
		"no baseline":                    {nil, results{crash}, 1},
		"failed then too":                {results{crash}, results{crash}, 0},
		"broke":                          {results{gemm(30)}, results{crash}, 1},
		"slower":                         {results{gemm(30)}, results{gemm(20)}, 1},
		"an explicit PASS still applies": {results{crash}, results{expect(crash, matrix.Pass)}, 1},
		"and so does speed beside it":    {results{gemm(30)}, results{expect(gemm(20), matrix.Pass)}, 1},
		"a floor still applies":          {results{gemm(20)}, results{floor}, 1},
		"an accepted failure":            {results{gemm(30)}, results{expect(crash, matrix.Fail)}, 0},
		"expect any":                     {results{gemm(30)}, results{expect(gemm(20), matrix.Any)}, 0},
		"untested then, fails now":       {results{other, sample.Failed("a", matrix.Untested, matrix.DiskFull)}, results{other, crash}, 1},
		"a second check broke":           {checks(protocol.OK), checks(protocol.Failed), 1},
		"unless failing is expected":     {checks(protocol.OK), results{expect(checks(protocol.Failed)[0], matrix.Fail)}, 0},
		"a new image fails":              {results{other}, results{other, crash}, 0},
		"a baseline of other images":     {results{other}, results{crash}, 1},
		"untested":                       {results{other, gemm(30)}, results{other, sample.Failed("a", matrix.Untested, matrix.DiskFull)}, 3},
		"untested beside a regression":   {results{gemm(30)}, results{crash, sample.Failed("b", matrix.Untested, matrix.DiskFull)}, 1},
	} {
		var baseline *matrix.Run
		if c.baseline != nil {
			baseline = sample.Run(c.baseline...)
		}
		run := sample.Run(slices.Clone(c.run)...)
		if got := Gate(run, baseline); got.Code != c.want || len(got.Failures) > 0 != (c.want == 1) {
			t.Errorf("%s: got %d with %v, want %d", name, got.Code, got.Failures, c.want)
		}
		if run.Results[0].Expected != c.run[0].Expected {
			t.Errorf("%s: the gate changed the run", name)
		}
	}
}

func TestAMetricThatIsNotComparedSaysWhatChanged(t *testing.T) {
	before := matrix.Metric{Name: "models.vit", Unit: "images/s", Better: "higher", Value: 90}
	queued, perMinute := before, before
	queued.Params, perMinute.Unit = map[string]string{"time": "gpu"}, "images/min"
	for want, after := range map[string]matrix.Metric{"as models.vit (time=gpu)": queued, `in "images/min", not "images/s"`: perMinute} {
		changes := diff(sample.Run(sample.Pass("a", before)), sample.Run(sample.Pass("a", after)))
		if got := changes.Cells[0].Findings[0]; got.Kind != Warning || !strings.Contains(got.Text, want) {
			t.Errorf("got %+v, want a warning with %s", got, want)
		}
	}
}
