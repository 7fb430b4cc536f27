package gemm

import (
	"maps"
	"math"
	"slices"
	"testing"

	"rocm-matrix/internal/rig"
	"rocm-matrix/probes/protocol"
)

// slowChip has a peak of 0.1024 TFLOPS, so that a small product outlasts its launch.
func slowChip(gfx string) rig.GPU {
	chip := rig.Chip(gfx)
	chip.ComputeUnits, chip.ClockMHz = 2, 100
	return chip
}

func TestGemmReadsTheSoftwareGPUsKnownSpeed(t *testing.T) {
	t.Parallel()
	o := observe(t, job("gemm", "250"), rig.Env(t, slowChip("gfx1100")))
	stage := o.stage(t, "gemm", protocol.OK)
	m := stage.Metrics[0]
	if want := map[string]string{"size": "250", "dtype": "fp16", "library": "rocblas"}; m.Name != "gemm" || !maps.Equal(m.Params, want) || !stage.Verified {
		t.Errorf("got %+v", stage)
	}
	// Its rocBLAS runs at 55% of peak. The 23 iterations make batches of unequal size.
	for _, value := range append(m.Samples, m.Value, m.Share*0.1024) {
		if math.Abs(value/(0.55*0.1024)-1) > 0.02 || len(m.Samples) != 10 {
			t.Fatalf("got %+v", m)
		}
	}
	if want := []string{"shared", "exclusive", "shared"}; !slices.Equal(o.leases, want) {
		t.Errorf("leases %v, want %v", o.leases, want)
	}
	if o.Versions["rocblas"] == "" || o.Paths["rocblas"] == "" || m.Info["served_by"] != "rocblas" {
		t.Errorf("versions %v, paths %v, info %v", o.Versions, o.Paths, m.Info)
	}
}

func TestGemmIsNotReadWhileTheClocksRise(t *testing.T) {
	t.Parallel()
	// At half speed an iteration takes 1.11 ms.
	for _, c := range []struct{ iterations, ramp string }{
		{"23", "0.006"}, {"23", "0.013"}, {"23", "0.0195"}, {"23", "0.024"}, {"6", "0.003"}, {"3", "0.002"}, {"2", "0.001"}, {"400", "0.42"},
	} {
		j := job("gemm", "250")
		j.Params["gemm.iterations"] = c.iterations
		m := observe(t, j, append(rig.Env(t, slowChip("gfx1100")), "SOFTGPU_RAMP="+c.ramp)).stage(t, "gemm", protocol.OK).Metrics[0]
		if math.Abs(m.Value/(0.55*0.1024)-1) > 0.02 {
			t.Errorf("%+v: got %v from %v", c, m.Value, m.Samples)
		}
	}
}

func TestAnUnknownChipRunsWithNoShareOfPeak(t *testing.T) {
	t.Parallel()
	if m := observe(t, job("gemm", "1"), rig.Env(t, rig.Chip("gfx1310"))).stage(t, "gemm", protocol.OK).Metrics[0]; m.ShareOf != "" || m.Value <= 0 {
		t.Errorf("got %+v", m)
	}
}

func TestGemmShrinksToFit(t *testing.T) {
	t.Parallel()
	chip := slowChip("gfx1151")
	chip.MemoryBytes = 1 << 20
	for _, asked := range []string{"1024", "1099511627776"} {
		o := observe(t, job("gemm", asked), rig.Env(t, chip))
		if m := o.stage(t, "gemm", protocol.OK, "shrunk from "+asked+" to 256").Metrics[0]; m.Params["size"] != "256" {
			t.Errorf("got %+v", m)
		}
	}
}

func TestGemmFailures(t *testing.T) {
	t.Parallel()
	noBLAS, _ := copyOfRig(t, rig.Chip("gfx1151"), "librocblas")
	fault := func(name string) []string { return append(rig.Env(t), "SOFTGPU_FAULT="+name) }
	for text, c := range map[string]struct {
		env     []string
		symptom protocol.Symptom
	}{
		"wrong result from rocblas (fp16 128x128x128)": {fault("wrong"), protocol.WrongResult},
		"hipMalloc: hipErrorOutOfMemory (2)":           {fault("out-of-memory"), ""},
		"librocblas.so is not in the image":            {noBLAS, protocol.NoLibrary},

		"rocblas_gemm_ex: rocblas_status_internal_error (6); hipGetLastError: hipErrorInvalidDeviceFunction (98): invalid device function": {fault("error-98"), ""},
	} {
		o := observe(t, job("gemm", "128"), c.env)
		if stage := o.stage(t, "gemm", protocol.Failed, text); stage.Symptom != c.symptom || stage.Verified || stage.Metrics != nil {
			t.Errorf("got %+v", stage)
		}
		if slices.Contains(o.leases, "exclusive") {
			t.Errorf("%s: a failing image took the GPU from the others", text)
		}
	}
}
