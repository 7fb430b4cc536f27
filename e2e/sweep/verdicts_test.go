package sweep_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
)

func TestEveryKindOfImageGetsItsVerdict(t *testing.T) {
	t.Parallel()
	cases := []struct {
		image    rig.Image
		settings string
		status   matrix.Status
		cause    matrix.Cause
	}{
		{rig.Image{Name: "good"}, "", matrix.Pass, ""},
		{rig.Image{Name: "fallback", Targets: []string{"gfx1100"}, Env: []string{"HSA_OVERRIDE_GFX_VERSION=11.0.0"}}, "", matrix.Pass, ""},
		{rig.Image{Name: "other-chip", Targets: []string{"gfx1100", "gfx942"}}, "", matrix.InvalidFunc, matrix.MissingBLASKernels},
		{rig.Image{Name: "no-kernels", Fault: "error-98"}, "", matrix.InvalidFunc, matrix.MissingKernels},
		{rig.Image{Name: "no-python"}, "python: python3.12, suites: [gemm, torch]", matrix.NoPy312, matrix.NoPython},
		{rig.Image{Name: "aborts", Fault: "abort"}, "", matrix.Fail, matrix.Crash},
		{rig.Image{Name: "segfaults", Fault: "segfault"}, "", matrix.Fail, matrix.Crash},
		{rig.Image{Name: "hangs", Fault: "hang"}, "timeout: 4s", matrix.Fail, matrix.Timeout},
		{rig.Image{Name: "wrong", Fault: "wrong"}, "", matrix.Fail, matrix.WrongResult},
		{rig.Image{Name: "blind", Fault: "no-device"}, "", matrix.Fail, matrix.NoGPUVisible},
		{rig.Image{Name: "no-rocm", NoROCm: true}, "", matrix.Fail, matrix.MissingLibrary},
		{rig.Image{Name: "no-glibc", NoGlibc: true}, "python: python3.12, suites: [gemm, torch]", matrix.Fail, matrix.MissingLibrary},
		{rig.Image{Name: "floods", Fault: "flood", Env: []string{"SOFTGPU_FLOOD_MB=1024"}}, "", matrix.Pass, ""},
		{rig.Image{Name: "no-shell", NoShell: true}, "", matrix.Pass, ""},
		{rig.Image{Name: "non-root", User: "1234:1234", WorkDir: "/not/there", Entrypoint: []string{"/bin/false"}}, "", matrix.Pass, ""},
	}
	m := rig.New(t)
	config := quick + "images:\n  - {image: localhost/absent, name: absent}\n"
	var images []rig.Image
	for _, c := range cases {
		images = append(images, c.image)
		config += fmt.Sprintf("  - {image: %s, name: %[1]s, %s}\n", c.image.Name, c.settings)
	}
	m.Build(images...)
	m.Write("images.yaml", config)

	run := sweep(t, m, 1, "--out", "run.json")
	expect(t, run, "absent", matrix.Untested, matrix.ImageNotFound)
	for i, c := range cases {
		result := expect(t, run, c.image.Name, c.status, c.cause)
		if run.Results[i+1].Name != c.image.Name || !strings.HasPrefix(result.ImageID, "sha256:") || !result.Simulated {
			t.Errorf("%s is out of plan order, has no image ID, or is not marked simulated: %+v", c.image.Name, result)
		}
		if _, measured := result.Metric("gemm"); measured != (c.status == matrix.Pass || c.status == matrix.NoPy312) {
			t.Errorf("%s: a GEMM figure is reported: %v", c.image.Name, measured)
		}
	}
	if good, fallback := named(t, run, "good"), named(t, run, "fallback"); good.Fallback() || fallback.GFX != "gfx1151" || fallback.Target != "gfx1100" {
		t.Errorf("good ran %s and fallback %s on %s", good.Target, fallback.Target, fallback.GFX)
	}
	if got := named(t, run, "no-python").NativeStatus; got != matrix.Pass {
		t.Errorf("the native status without Python is %s", got)
	}
	other := named(t, run, "other-chip")
	if !strings.Contains(other.Evidence, "gfx942") || !strings.Contains(other.Fix, "HSA_OVERRIDE_GFX_VERSION=11.0.0") {
		t.Errorf("other-chip does not say what it has, or how to use it: %+v", other.Verdict)
	}
	if log := logOf(t, m, other); !strings.Contains(log, "rocBLAS error") {
		t.Errorf("the log lacks the library's words:\n%s", log)
	}
	if log := logOf(t, m, named(t, run, "floods")); len(log) > 33<<20 || !strings.Contains(log, "the log is full") || !strings.Contains(log, "[gemm] ok") {
		t.Errorf("a gigabyte of output left a log of %d bytes, ending in %q", len(log), log[max(len(log)-300, 0):])
	}
	if saved := parse(t, rig.Output{Stdout: read(t, filepath.Join(m.Dir, "run.json"))}); saved.ID != run.ID || len(saved.Results) != len(run.Results) {
		t.Errorf("--out holds another run")
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good"}, rig.Image{Name: "bad", Fault: "error-98"})
	for images, code := range map[string]int{
		"[good, {image: bad, expect: INVALID_FUNC}]": 0,
		"[{image: good, min: {gemm: 1000000}}]":      1,
		"[{image: good, expect: FAIL}, localhost/x]": 1,
		"[good, localhost/x]":                        3,
		"[{image: good, no_such_key: 1}]":            2,
	} {
		m.Write("images.yaml", quick+"images: "+images+"\n")
		if out := m.Matrix("run"); out.Code != code {
			t.Errorf("%s: exit code %d, want %d\n%s%s", images, out.Code, code, out.Stdout, out.Stderr)
		}
	}
}

func TestAHostFaultIsToldOnceAndBlamesNoImage(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	must(t, os.Remove(filepath.Join(m.Root, "dev/kfd")))
	images := []string{"localhost/a", "localhost/b", "registry.invalid/c"}
	out := m.Matrix(append([]string{"run", "--json"}, images...)...)
	for _, result := range finished(t, m, 3, out).Results {
		if result.Status != matrix.Untested || result.Cause != matrix.DeviceMissing {
			t.Errorf("%s: %+v", result.Name, result.Verdict)
		}
	}
	if strings.Count(out.Stderr, "Evidence:") != 1 || strings.Contains(out.Stderr, "Pulling") {
		t.Errorf("want one message and no pull:\n%s", out.Stderr)
	}

	m.Env = append(m.Env, "PATH=/nowhere")
	out = m.Matrix("run", "--json", "localhost/a")
	if result := parse(t, out).Results[0]; out.Code != 3 || result.Cause != matrix.EngineError || !strings.Contains(result.Evidence, "podman is not installed") {
		t.Errorf("without podman: exit %d, %+v", out.Code, result.Verdict)
	}
}

func TestFixesAreTriedAndOnlyThoseThatWorkAreOffered(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Build(rig.Image{Name: "old", Targets: []string{"gfx1100"}},
		rig.Image{Name: "sdma", Fault: "memory-fault", Env: []string{"SOFTGPU_FAULT_UNLESS=HSA_ENABLE_SDMA=0"}})
	m.Write("images.yaml", quick+"images: [old, sdma]\n")
	out := m.Matrix("run", "--json", "--try-fixes", "--jobs=1")
	run := finished(t, m, 1, out)
	var trials []string
	for _, result := range run.Results[2:] {
		trials = append(trials, fmt.Sprint(result.Name, " ", result.Variant, " ", result.Trial.Worked))
	}
	if got, want := strings.Join(trials, "; "), "old default+as-gfx1100 true; old default+no-hipblaslt false; sdma default+no-sdma true; sdma default+no-hipblaslt false"; got != want {
		t.Errorf("trials: %s\nwant:   %s", got, want)
	}
	if run.Summary[matrix.Pass] != 0 || strings.Count(out.Stderr, "A fix worked") != 2 || !strings.Contains(out.Stderr, "HSA_ENABLE_SDMA: 0") {
		t.Errorf("summary %v\n%s", run.Summary, out.Stderr)
	}
}

func TestSelftestRunsEveryCallAndKernel(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good", Kernels: true}, rig.Image{Name: "no-compiler", Kernels: true, Fault: "segfault", Env: []string{"SOFTGPU_FAULT_AT=compile"}})
	small := []string{"--set=gemm.size=64", "--set=kernels.scale=small", "--set=mhc.scale=small"}
	out := m.Matrix(append([]string{"selftest", "good"}, small...)...)
	for _, stage := range []string{"selftest.", "gemm", "dtypes.", "kernels.attention", "mhc.dynamic"} {
		if out.Code != 0 || !strings.Contains(out.Stdout, "  "+stage) {
			t.Fatalf("exit %d, or no stage %s:\n%s%s", out.Code, stage, out.Stdout, out.Stderr)
		}
	}
	expect(t, parse(t, rig.Output{Stdout: read(t, filepath.Join(m.Dir, "matrix-selftest.json"))}), "good", matrix.Pass, "")

	// The same failure is advisory in a sweep, and decides under strict.
	args := append([]string{"no-compiler", "--python=none", "--suites=gemm,kernels"}, small...)
	if result := expect(t, sweep(t, m, 0, args...), "no-compiler", matrix.Pass, ""); !flagged(result, matrix.AdvisoryFailed) {
		t.Errorf("flags %v", result.Flags)
	}
	expect(t, sweep(t, m, 1, append(args, "--set=strict=true")...), "no-compiler", matrix.InvalidFunc, matrix.UnknownTarget)
}

func TestNoFixIsCreditedForAFaultThatWentByItself(t *testing.T) {
	t.Parallel()
	m, struck := flaky(t, "memory-fault")
	for _, earlier := range []string{"", "--reuse", "--resume"} {
		must(t, os.RemoveAll(struck))
		flags := []string{"--try-fixes"}
		if earlier != "" {
			sweep(t, m, 1)
			flags = append(flags, earlier)
		}
		run := sweep(t, m, 1, flags...)
		if flaky := expect(t, run, "flaky", matrix.Fail, matrix.MemoryFault); !flagged(flaky, matrix.Intermittent) || len(run.Results) > 1 {
			t.Errorf("%v: flags %v, and %d results", flags, flaky.Flags, len(run.Results))
		}
	}
}
