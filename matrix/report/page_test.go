package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/internal/sample"
)

func headings(page string) string {
	var found []string
	for line := range strings.Lines(page) {
		if title, ok := strings.CutPrefix(line, "## "); ok {
			found = append(found, strings.TrimSpace(title))
		}
	}
	return strings.Join(found, ", ")
}

func later(run *matrix.Run) *matrix.Run {
	run.Started = run.Started.AddDate(0, 0, 1)
	return run
}

func TestSectionsWithoutDataAreLeftOut(t *testing.T) {
	for want, run := range map[string]*matrix.Run{
		"Summary, Verdicts, GEMM, Working images, Stacks compared, How to reproduce": sample.Run(sample.Pass("a", sample.GEMM("gemm", 30))),
		"Summary, Verdicts, Failing images, Stacks compared, How to reproduce":       sample.Run(sample.Failed("a", matrix.Fail, matrix.Crash)),
		"Summary, Verdicts, Not tested, How to reproduce":                            sample.Run(matrix.Result{Name: "killed"}),
		"": sample.Run(),
	} {
		if got := headings(render(t, "markdown", run)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, format := range []string{"html", "junit", "csv", "bench", "json"} {
			render(t, format, run)
		}
	}
}

func TestOnlyRepeatsRecommendASetting(t *testing.T) {
	page := func(repeats int) string {
		return render(t, "markdown", sample.Run(slices.Concat(
			sample.Repeated("a", "default", nil, sample.Around(20, repeats)...),
			sample.Repeated("a", "A=x y", map[string]string{"A": "x y"}, sample.Around(40, repeats)...),
		)...))
	}
	wantNone(t, page(1), "export", "Recommended")
	wantAll(t, page(1), "ran too few times")
	wantAll(t, page(10), "export A='x y'", "1 image in 2 cells", "| PASS | 2 |", "median of 10", "matrix ablate --repeats 10 --env 'A=x y'")
}

func TestAFlakyCellDoesNotPass(t *testing.T) {
	results := sample.Repeated("a", "default", nil, sample.Around(30, 10)...)
	results[7] = sample.Failed("a", matrix.Fail, matrix.GPUHang)
	page := render(t, "markdown", sample.Run(results...))
	wantAll(t, page, "| PASS | 0 |", "failed in 1 of 10 runs", "FAIL: gpu-hang (1)")
	wantNone(t, page, "Best configuration")
}

func TestEqualGPUsMakeOneCell(t *testing.T) {
	run := sample.Run()
	for i, tflops := range []float64{30, 31, 15} {
		device, result := run.Hosts[0].GPUs[0], sample.Pass("a", sample.GEMM("gemm", tflops))
		device.ID, result.GPU = fmt.Sprint(i+1), fmt.Sprint(i+1)
		run.Hosts[0].GPUs, run.Results = append(run.Hosts[0].GPUs, device), append(run.Results, result)
	}
	run.Results[2].Flag(matrix.Outlier)
	wantAll(t, render(t, "markdown", run), "| PASS | 1 |", "| `a` | 30.0 | 50% |", "| rig | 3 | `a` | PASS | gemm at 15.0 TFLOPS, against a median of 30.0 |")
}

func TestUnlikeNumbersAreNotRankedTogether(t *testing.T) {
	small := sample.GEMM("torch.gemm", 58)
	small.Params["size"] = "256"
	page := render(t, "markdown", sample.Run(
		sample.Pass("native-only", sample.GEMM("gemm", 59)), sample.Pass("small", small),
		sample.Pass("slow", sample.GEMM("torch.gemm", 20)), sample.Pass("fast", sample.GEMM("torch.gemm", 30)),
	))
	wantAll(t, page, "**Best configuration:** `fast`", "| torch.gemm | dtype=fp16, size=256 | TFLOPS | 58.0", "| `native-only` | ROCm 7.2.0 |  | 59.0 |")
	wantNone(t, page, "Fastest GEMM")
}

func TestBestConfigurationCountsAttention(t *testing.T) {
	page := render(t, "markdown", sample.Run(
		sample.Pass("gemm-only", sample.GEMM("torch.gemm", 33), sample.Attention(4, "math")),
		sample.Pass("rounded", sample.GEMM("torch.gemm", 30), sample.Attention(20, "flash")),
	))
	wantAll(t, page, "**Best configuration:** `rounded`", "**Fastest GEMM:** `gemm-only`")
}

func TestNoiseDoesNotPickAVariant(t *testing.T) {
	page := render(t, "markdown", sample.Run(slices.Concat(
		sample.Repeated("a", "tuned", map[string]string{"A": "1"}, 30.2), sample.Repeated("a", "default", nil, 30),
	)...))
	wantAll(t, page, "**Best configuration:** `a` (", "Within 2% of it: `a [tuned]`")
	wantNone(t, page, "Fastest GEMM")
}

func TestAFailingImageIsNeverTheBest(t *testing.T) {
	run := sample.Run(sample.Failed("wrong", matrix.Fail, matrix.WrongResult))
	run.Results[0].Metrics = []matrix.Metric{{Name: "kernels.copy", Value: 900}}
	for i := range 5 {
		run.Results = append(run.Results, sample.Pass(fmt.Sprint("image", i), matrix.Metric{Name: "kernels.copy", Value: float64(100 + i)}))
	}
	wantAll(t, render(t, "markdown", run), "| kernels.copy | 100 | 102 | 104 | `image4` |", "| `wrong` **FAIL** | 900 |")
}

func TestEveryMetricShows(t *testing.T) {
	names := []string{"gemm", "gemm.qkv", "torch.attention", "models.vit", "models.new", "kernels.x", "mlstm.speedup", "mlstm.x", "check.a.b", "libraries.x", "unheard.of"}
	for _, images := range []int{1, 30} {
		run := sample.Run()
		var values []string
		for range images {
			result := sample.Pass(fmt.Sprint("image", len(run.Results)))
			for i := range 2 * len(names) {
				value := 1000 + len(values)
				values = append(values, fmt.Sprint(value))
				result.Metrics = append(result.Metrics, matrix.Metric{Name: names[i/2], Params: map[string]string{"n": fmt.Sprint(i % 2)}, Value: float64(value)})
			}
			run.Results = append(run.Results, result)
		}
		wantAll(t, render(t, "markdown", run), values...)
	}
}

func TestTheNewestVerdictWins(t *testing.T) {
	old := sample.Run(sample.Pass("a"), sample.Pass("b"))
	recent := later(sample.Run(sample.Failed("a", matrix.Fail, matrix.Crash), sample.Failed("b", matrix.Untested, matrix.DiskFull)))
	wantAll(t, render(t, "markdown", recent, old), "| PASS | 1 |", "| **FAIL** | 1 |", "| UNTESTED | 0 |")
	for _, format := range []string{"markdown", "html", "junit", "csv", "bench"} {
		if render(t, format, old, recent, sample.Fleet(1)) != render(t, format, recent, old, sample.Fleet(1)) {
			t.Errorf("%s depends on the order of the runs", format)
		}
	}
}

func TestAdviceEndsWithTheImageItWasFor(t *testing.T) {
	again := sample.Pass("lab:nightly-base")
	wantAll(t, render(t, "markdown", sample.Fleet(1), later(sample.Run(again))), "export ROCBLAS_USE_HIPBLASLT=0")
	again.ImageID = "sha256:rebuilt"
	wantNone(t, render(t, "markdown", sample.Fleet(1), later(sample.Run(again))), "export ROCBLAS_USE_HIPBLASLT=0")
}

func TestSuspectTheHost(t *testing.T) {
	a, b := sample.Failed("a", matrix.Fail, matrix.MemoryFault), sample.Failed("b", matrix.Fail, matrix.MemoryFault)
	wantAll(t, render(t, "markdown", sample.Run(a, b)), "suspect the host")
	wantNone(t, render(t, "markdown", sample.Run(a, b, sample.Pass("c"))), "suspect the host")
}

func TestSimulatedIsMarkedInEveryFormat(t *testing.T) {
	marks := map[string]string{
		"markdown": "SIMULATED", "html": "SIMULATED", "svg": "SIMULATED",
		"junit": "Card (simulated)", "csv": ",true,", "bench": "simulated: true", "json": `"simulated": true`,
	}
	run := func(simulated bool) *matrix.Run {
		run := sample.Run(sample.Pass("a", sample.GEMM("gemm", 30)))
		run.Hosts[0].GPUs[0].Name, run.Simulated, run.Results[0].Simulated = "Card", simulated, simulated
		return run
	}
	for _, format := range Formats() {
		if marks[format] == "" {
			t.Fatalf("%s has no mark", format)
		}
		wantAll(t, render(t, format, run(true)), marks[format])
		wantNone(t, render(t, format, run(false)), marks[format])
	}
	wantAll(t, render(t, "markdown", run(false), later(run(true))), "| Image | Card | Card (simulated) |")
}

func TestSecretsAreMaskedInEveryFormat(t *testing.T) {
	const secret = "hf_0123456789"
	failing, passing := sample.Failed("a", matrix.Fail, matrix.Crash), sample.Pass("b", sample.GEMM("gemm", 30))
	for _, result := range []*matrix.Result{&failing, &passing} {
		result.Settings = map[string]string{"HF_TOKEN": secret}
		result.Evidence, result.Reproduce, result.Stages[0].Detail = "denied: "+secret, "podman run -e HF_TOKEN="+secret, secret
	}
	for _, format := range Formats() {
		wantNone(t, render(t, format, sample.Run(failing, passing)), secret)
	}
}

func TestJUnitFollowsExpectations(t *testing.T) {
	accepted, slow := sample.Failed("accepted", matrix.Fail, matrix.Crash), sample.Pass("slow", sample.GEMM("gemm", 10))
	accepted.Expected, slow.Min = matrix.Fail, map[string]float64{"gemm": 25}
	report := render(t, "junit", sample.Run(
		sample.Pass("good"), accepted, slow, sample.Failed("bad", matrix.Fail, matrix.Crash), sample.Failed("unknown", matrix.Untested, matrix.DiskFull),
	))
	wantAll(t, report, `<testsuites name="matrix" tests="5" failures="2" errors="0" skipped="1">`, "below its floor of 25", "stage: gemm\ncause: crash")
}

func TestModelsSayWhatWasMeasured(t *testing.T) {
	bert := func(name string, value float64, params map[string]string) matrix.Result {
		return sample.Pass(name, matrix.Metric{Name: "models.bert128", Unit: "sequences/s", Better: "higher", Value: value, Params: params})
	}
	eager := map[string]string{"seq": "128"}
	page := render(t, "markdown", sample.Run(bert("a", 61, eager), bert("b", 62, eager), bert("c", 150, map[string]string{"seq": "128", "time": "gpu"})))
	_, models, _ := strings.Cut(page, "## Models")
	models, _, _ = strings.Cut(models, "\n## ")
	wantAll(t, models, "BERT 128", "| 150 |", "under Other metrics")
	wantNone(t, models, "61")
	wantAll(t, page, "## Other metrics", "61")

	small := render(t, "markdown", sample.Run(bert("a", 9, map[string]string{"seq": "9", "time": "gpu"})))
	wantAll(t, small, "models.bert128 at seq=9")
	wantNone(t, small, "BERT 128")
}
