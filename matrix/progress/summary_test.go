package progress

import (
	"strings"
	"testing"

	"rocm-matrix/matrix"
)

func TestSummary(t *testing.T) {
	gemm := func(size string, value float64) matrix.Metric {
		return matrix.Metric{Name: "gemm", Unit: "TFLOPS", Better: "higher", Value: value, Share: value / 50, Params: map[string]string{"size": size}}
	}
	pass := matrix.Verdict{Status: matrix.Pass}
	crash := matrix.Verdict{Status: matrix.Fail, Cause: matrix.Crash, Evidence: "\x1b[31mboom\n::error::", Fix: "Rebuild."}
	run := &matrix.Run{
		Hosts: []matrix.Host{{GPUs: []matrix.GPU{{Name: "Card", GFX: "gfx1151"}}}},
		Results: []matrix.Result{
			{Name: "快速", Variant: "default", Verdict: pass, Min: map[string]float64{"gemm": 30},
				Metrics: []matrix.Metric{gemm("4096", 25), {Name: "check.c.lat", Unit: "ms", Value: 12}}},
			{Name: "small", Variant: "default", Verdict: pass, GFX: "gfx1151", Target: "gfx1100",
				Metrics: []matrix.Metric{gemm("2048", 10), {Name: "check.c.lat", Unit: "s", Value: 2}}},
			{Name: "a", Variant: "default", Verdict: crash},
			{Name: "b", Variant: "default", Verdict: crash, Simulated: true},
		},
	}
	run.Tally()
	const want = `
IMAGE  STATUS        gemm                  check.c.lat  NOTES
                     TFLOPS                ms
快速   PASS          25.0 (50%)            12.0
small  PASS          10.0 size=2048 (20%)  2.00 s       fallback to gfx1100
a      FAIL          -                     -            crash
b      FAIL          -                     -            crash, simulated
A percentage is of the GPU's peak. "matrix view" and "matrix report" show every metric.

FAIL (crash): a, b
  Evidence: boom ::error::
  Fix: Rebuild.

Expectations not met:
  快速: gemm is 25 TFLOPS, below its floor of 30

2 PASS, 2 FAIL on Card (gfx1151)
These results are simulated: they come from the software GPU, not from hardware.
`
	var got strings.Builder
	if err := Summary(&got, Terminal{}, run); err != nil || got.String() != want {
		t.Errorf("%v\ngot:%s\nwant:%s", err, got.String(), want)
	}
}

func TestSummarySaysWhatTrialsAndAdvisoryStagesLeaveOpen(t *testing.T) {
	pass, broken := matrix.Verdict{Status: matrix.Pass}, matrix.Stage{Name: "kernels.rope", Advisory: true, Cause: matrix.Crash}
	run := &matrix.Run{Hosts: []matrix.Host{{}}, Results: []matrix.Result{
		{Name: "a", Variant: "default", Verdict: matrix.Verdict{Status: matrix.InvalidFunc}, Min: map[string]float64{"gemm": 10}},
		{Name: "b", Variant: "default", Verdict: pass, Stages: []matrix.Stage{broken, broken, broken}},
		{Name: "a", Variant: "default+x", Verdict: pass, Trial: &matrix.Trial{Of: "default", Worked: true}, Metrics: []matrix.Metric{{Name: "gemm", Unit: "TFLOPS", Value: 8}}},
		{Name: "a", Variant: "default+y", Verdict: matrix.Verdict{Status: matrix.Fail, Cause: matrix.MemoryFault}, Trial: &matrix.Trial{Of: "default"}},
	}}
	run.Tally()
	var got strings.Builder
	err := Summary(&got, Terminal{}, run)
	for _, want := range []string{"kernels.rope (and 2 more)", "But gemm is 8 TFLOPS, below its floor of 10.", "(memory-fault)\n"} {
		if err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("%v; %q is not in:\n%s", err, want, &got)
		}
	}
}
