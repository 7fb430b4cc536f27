package python_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
	"rocm-matrix/probes/protocol"
)

// The user has no name, no home and no /tmp to write to, and Python is in a conda environment that is not active.
func TestEverySuite(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	conda := image(t, "conda")
	conda.User, conda.Kernels, conda.Env = "4321:0", true, append(conda.Env, "HOME=/nowhere")
	m.Build(conda)
	r := sweep(t, m, `
defaults:
  mounts: ["$TORCH:/opt/conda/envs/py_3.12:ro", "$TESTDATA:/tmp:ro"]
  suites: [torch, models, mhc, mlstm, libraries, kernelbench]
  timeout: 15m
  torch: {scale: small}
  models: {scale: small, batch: 3}
  mhc: {scale: small}
  mlstm: {scale: small}
  kernelbench: {scale: small, warmup: 1, iterations: 4}
images: [conda]
`)["conda"]

	r.wantVerdict(matrix.Pass, "", "")
	if !r.Simulated || slices.Contains(r.Flags, matrix.AdvisoryFailed) {
		t.Errorf("simulated is %t and the flags are %v\nstages: %+v", r.Simulated, r.Flags, r.Stages)
	}
	if !strings.HasPrefix(r.Versions["python"], "3.12.") || r.Versions["torch"] == "" || r.Versions["triton"] == "" {
		t.Errorf("versions: %v", r.Versions)
	}
	if !slices.Equal(r.Targets["pytorch"], []string{"gfx1100", "gfx1151"}) {
		t.Errorf("targets: %v", r.Targets)
	}
	r.wantStage("libraries.triton", protocol.OK, "", "")
	r.wantStage("libraries.compile", protocol.OK, "", "")
	r.wantStage("libraries.vllm", protocol.Skipped, "", "vllm is not installed")

	for name, count := range map[string]int{
		"torch.gemm": 1, "torch.attention": 1, "models.resnet18": 1, "models.resnet50": 1, "models.vit": 1,
		"models.bert128": 1, "models.bert512": 1, "mlstm.speedup": 2, "kernelbench.eager": 6, "kernelbench.compiled": 6,
	} {
		if got := len(r.metrics(name)); got != count {
			t.Fatalf("%d of %s, want %d\nstages: %+v", got, name, count, r.Stages)
		}
	}
	if vit := r.metrics("models.vit")[0]; vit.Params["batch"] != "3" || vit.Params["time"] != "gpu" || vit.Info["backend"] != "flash" || vit.Info["eager"] == "" {
		t.Errorf("vit: %+v", vit)
	}
	for speedup, sides := range map[string][2]string{
		"mlstm.speedup": {"mlstm.stock", "mlstm.aligned"}, "mhc.speedup": {"mhc.torch.static", "mhc.static"},
	} {
		got, _ := r.Metric(speedup)
		slow, _ := r.Metric(sides[0])
		fast, _ := r.Metric(sides[1])
		if !(math.Abs(got.Value*fast.Value/slow.Value-1) < 1e-3) {
			t.Errorf("%s is %v, from %v and %v\nstages: %+v", speedup, got.Value, slow.Value, fast.Value, r.Stages)
		}
	}
	baselines(t, m)
}

// baselines takes the latest run through export, validate and compare.
func baselines(t *testing.T, m *rig.Machine) {
	t.Helper()
	const eager, compiled = "out/baseline_time_torch.json", "out/baseline_time_torch_compile_inductor_default.json"
	m.Write("broken.json", `{"level1": {"a.py": {"mean": 1}}}`)
	for _, step := range []struct {
		args string
		code int
		want string
	}{
		{"export --out out", 0, eager + "\n" + compiled + "\n"},
		{"validate " + eager + " " + compiled, 0, compiled + ": 6 problems, 0 failed, 6 with a hash (simulated)"},
		{"validate broken.json " + eager, 1, `broken.json: level1/a.py: "std" is missing`},
		{"compare " + eager + " latest", 0, "all     6         1.00x    1.000"},
		{"compare latest latest#compiled", 0, "latest#conda,compiled against latest#conda,eager (simulated)"},
		{"compare --json " + eager + " " + compiled, 0, `"verified": true`},
		{"compare", 2, "add a candidate"},
		{"compare latest#other " + eager, 2, `no cell matches "other"`},
	} {
		out := m.Matrix(strings.Fields("kernelbench " + step.args)...)
		if out.Code != step.code || !strings.Contains(out.Stdout+out.Stderr, step.want) {
			t.Errorf("%s: got %+v, want %d and %q", step.args, out, step.code, step.want)
		}
	}
}

func TestABadProblemOrLibraryCostsOnlyItself(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Build(withVenv(image(t, "venv"), "true"))
	r := sweep(t, m, `
defaults:
  mounts: ["$TORCH:$BASE:ro", "$TESTDATA/libraries:/libraries:ro"]
  env: {STANDIN: no-triton, PYTHONPATH: "/standin:/libraries"}
  suites: [libraries, kernelbench]
  kernelbench: {scale: small, problems: $TESTDATA/level9, timeout: 15s, iterations: 3}
images: [venv]
`)["venv"]

	r.wantStage("libraries.flash_attn", protocol.OK, "", "")
	r.wantStage("libraries.aiter", protocol.Failed, "wrong-result", "aiter.rms_norm")
	r.wantStage("libraries.vllm", protocol.Failed, "missing-library", "ImportError: libamdhip64.so.7")
	if r.Status != matrix.Pass || r.Versions["flash_attn"] != "2.7.0" {
		t.Errorf("got %+v with the versions %v", r.Verdict, r.Versions)
	}

	const eager = "kernelbench.eager.level9/"
	r.wantStage(eager+"1_crash.py", protocol.Failed, "crash", "")
	r.wantStage(eager+"2_hang.py", protocol.Failed, "timeout", "15s")
	r.wantStage(eager+"3_raise.py", protocol.Failed, "unknown", "KeyError: 'no such layer'")
	r.wantStage(eager+"4_wrong.py", protocol.Failed, "wrong-result", "")
	r.wantStage(eager+"5_fault.py", protocol.Failed, "memory-fault", "illegal memory access")
	r.wantStage("kernelbench.compiled.level9/2_hang.py", protocol.Skipped, "", "failed without torch.compile")
	r.wantStage("kernelbench.compiled.level9/10_awkward.py", protocol.Skipped, "", "needs Triton")
	if timed := r.metrics("kernelbench.eager"); len(timed) != 1 || timed[0].Params["problem"] != "10_awkward.py" || len(timed[0].Samples) != 3 {
		t.Errorf("want the last problem timed, and no other: %+v\nstages: %+v", timed, r.Stages)
	}
}

func TestAHelperFileIsNoProblemAndAClashOfNamesIsTold(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Build(withVenv(image(t, "venv"), "true"))
	m.Write("helpers/utils.py", "SIZE = 4\n")
	m.Write("level1/1_a.py", "Model = 1\n")
	m.Write("level1/level1/1_a.py", "Model = 2\n")
	results := sweep(t, m, `
defaults: {mounts: ["$TORCH:$BASE:ro"], suites: [kernelbench]}
images:
  - {image: venv, name: helpers, kernelbench: {problems: helpers}}
  - {image: venv, name: clash, kernelbench: {problems: level1}}
`)
	results["helpers"].wantStage("kernelbench.problems", protocol.Failed, "unknown", "no .py file with a Model")
	results["clash"].wantStage("kernelbench.problems", protocol.Failed, "unknown", "two problems are named level1/1_a.py")
}
