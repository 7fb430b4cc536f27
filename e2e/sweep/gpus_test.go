package sweep_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
)

func placement(run *matrix.Run) string {
	var cells []string
	for _, result := range run.Results {
		cells = append(cells, fmt.Sprintf("%s@%s:%s", result.Name, result.GPU, result.Target))
	}
	return strings.Join(cells, " ")
}

func TestSeveralGPUs(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Chip("gfx942"), rig.Chip("gfx942"), discrete())
	trace := traced(t, m, 2)

	// Equal GPUs share the cells, and the other model gets a column of its own.
	if got, want := placement(sweep(t, m, 0, "--jobs=4")), "c0@0:gfx942 c0@2:gfx1100 c1@1:gfx942 c1@2:gfx1100"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	var buses []string
	for _, s := range timings(t, trace) {
		buses = append(buses, s.bus)
	}
	if slices.Sort(buses); len(slices.Compact(buses)) != 3 {
		t.Errorf("the work ran on the cards %v", buses)
	}
	if got := placement(sweep(t, m, 0, "--gpu=gfx1100", "--only=c1")); got != "c1@2:gfx1100" {
		t.Errorf("--gpu by target: %s", got)
	}
	if out := m.Matrix("run", "--gpu=7"); out.Code != 2 || !strings.Contains(out.Stderr, "this host has GPU 0 (") {
		t.Errorf("--gpu 7: %+v", out)
	}

	m.Env = append(m.Env, "ROCR_VISIBLE_DEVICES=1")
	if got := placement(sweep(t, m, 0)); got != "c0@1:gfx942 c1@1:gfx942" {
		t.Errorf("in a job that was given GPU 1: %s", got)
	}
	if out := m.Matrix("run", "--gpu=0"); out.Code != 2 || !strings.Contains(out.Stderr, "_VISIBLE_DEVICES hides 2 more") {
		t.Errorf("--gpu 0 in that job: %+v", out)
	}
}

func TestDoctorAgreesWithASweepOnHiddenGPUs(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete(), discrete())
	traced(t, m, 1)
	for list, code := range map[string]int{"1": 0, "": 3, "7": 3} {
		m.Env = append(m.Env, "ROCR_VISIBLE_DEVICES="+list)
		for _, command := range []string{"doctor", "run"} {
			out := m.Matrix(command, "--json")
			if out.Code != code || strings.Contains(out.Stdout, "hides every GPU") != (code == 3) {
				t.Errorf("%s with the GPUs %q: %+v", command, list, out)
			}
		}
	}
}

func TestACellOnAnotherGPUIsStoppedBeforeItsTiming(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete(), discrete())
	trace := traced(t, m, 1)
	out := m.Matrix("run", "--json", "--gpu=0", "--env=ROCR_VISIBLE_DEVICES=1")
	stray := expect(t, finished(t, m, 3, out), "c0", matrix.Untested, matrix.DeviceMissing)
	if exists(trace)() || !strings.Contains(stray.Evidence, "that it was given") || !strings.Contains(out.Stderr, "[1/1] UNTESTED") {
		t.Errorf("timed: %v; %+v\n%s", exists(trace)(), stray.Verdict, out.Stderr)
	}
}

func TestANamedGPUGetsNoResultOfItsEquals(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete(), discrete(), discrete())
	traced(t, m, 1)
	for _, step := range []struct {
		flags, gpu string
		reused     bool
	}{
		{"--gpu=2", "2", false},
		{"--reuse", "2", true},
		{"--gpu=1 --reuse", "1", false},
		{"--gpu=2 --reuse", "2", true},
		{"--gpu=0 --resume", "0", false},
	} {
		got := named(t, sweep(t, m, 0, strings.Fields(step.flags)...), "c0")
		if got.GPU != step.gpu || flagged(got, matrix.Reused) != step.reused {
			t.Errorf("%s: the result is of GPU %s, with the flags %v", step.flags, got.GPU, got.Flags)
		}
	}
}

func TestRunsOnSeparateGPUsAreEachResumed(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete(), discrete())
	traced(t, m, 1)
	logs := map[string]string{}
	for _, gpu := range []string{"0", "1"} {
		logs[gpu] = named(t, sweep(t, m, 0, "--gpu="+gpu), "c0").Log
	}
	for _, gpu := range []string{"0", "1"} {
		if got := named(t, sweep(t, m, 0, "--gpu="+gpu, "--resume"), "c0"); got.Log != logs[gpu] {
			t.Errorf("GPU %s has the result of %s, not %s", gpu, got.Log, logs[gpu])
		}
	}
}

func TestEachGPUAndItsOutliers(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete(), discrete(), discrete())
	m.Build(rig.Image{Name: "good", Entrypoint: []string{"/enter"}, Files: map[string]string{
		"/enter": "#!/bin/sh\ntest \"$ROCR_VISIBLE_DEVICES\" = \"$WEAK\" && export SOFTGPU_FAULT=slow\nexec \"$@\"",
	}})
	m.Write("images.yaml", strings.Replace(quick, "64", "384", 1)+"  entrypoint: keep\nimages: [good]\n")
	weak := sweep(t, m, 0, "--gpu=0").Hosts[0].GPUs[1].UUID
	run := sweep(t, m, 0, "--gpu=each", "--env=WEAK="+weak)
	if got := placement(run); got != "good@0:gfx1100 good@1:gfx1100 good@2:gfx1100" {
		t.Fatal(got)
	}
	for i, result := range run.Results {
		if flagged(result, matrix.Outlier) != (i == 1) {
			t.Errorf("GPU %d has the flags %v and the metrics %v", i, result.Flags, result.Metrics)
		}
	}
}

func TestShardsMergeIntoThePlan(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "a"}, rig.Image{Name: "b", Speed: 0.9}, rig.Image{Name: "c", Speed: 0.8})
	m.Write("images.yaml", quick+"images: [a, b, c]\n")
	sweep(t, m, 0, "--shard=1/2", "--out=1.json")
	m.Env = append(m.Env, "SLURM_ARRAY_TASK_ID=1", "SLURM_ARRAY_TASK_MIN=0", "SLURM_ARRAY_TASK_COUNT=2")
	if got := placement(sweep(t, m, 0, "--shard=auto", "--out=2.json")); got != "b@0:gfx1100" {
		t.Errorf("the second shard is %s", got)
	}
	if got := placement(finished(t, m, 0, m.Matrix("merge", "2.json", "1.json"))); got != "a@0:gfx1100 b@0:gfx1100 c@0:gfx1100" {
		t.Errorf("merged: %s", got)
	}
	if out := m.Matrix("merge", "1.json"); out.Code != 3 || !strings.Contains(out.Stderr, "shard 2/2 is missing") {
		t.Errorf("%+v", out)
	}
}
