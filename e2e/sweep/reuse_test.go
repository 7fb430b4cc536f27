package sweep_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
)

// fresh lists the cells of a run that had a container of their own.
func fresh(run *matrix.Run) string {
	var names []string
	for _, result := range run.Results {
		if !flagged(result, matrix.Reused) && !flagged(result, matrix.SameImage) {
			names = append(names, result.Name)
		}
	}
	return strings.Join(names, " ")
}

// Podman's images are listed in one way while it has no container, and in another once it has.
func TestAGlobMatchesTheSameImagesBesideAContainer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Build(rig.Image{Name: "app:1"}, rig.Image{Name: "app:2", Speed: 0.5}, rig.Image{Name: "untagged", Speed: 0.2})
	m.Podman("tag", "app:1", "app:old")
	m.Podman("untag", "untagged")
	alone := m.Matrix("plan", "--json", "*")
	m.Podman("create", "app:1", "/bin/true")
	if beside := m.Matrix("plan", "--json", "*"); strings.Count(alone.Stdout, `"image"`) != 3 || beside != alone {
		t.Errorf("alone: %+v\nbeside a container: %+v", alone, beside)
	}
}

func TestNoWorkIsDoneTwice(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good"}, rig.Image{Name: "bad", Fault: "error-98"})
	m.Podman("tag", "good", "alias")
	m.Write("images.yaml", quick+"images: [good, {image: alias, expect: any}, bad]\n")

	first := sweep(t, m, 1)
	good, alias := named(t, first, "good"), expect(t, first, "alias", matrix.Pass, "")
	if fresh(first) != "good bad" || alias.Log != good.Log || alias.Expected != matrix.Any || alias.Image != "alias" {
		t.Errorf("ran %q; the alias is %+v", fresh(first), alias)
	}
	second := sweep(t, m, 1, "--reuse")
	if fresh(second) != "" || !named(t, second, "good").MeasuredAt.Equal(good.MeasuredAt) {
		t.Errorf("with nothing changed, ran %q", fresh(second))
	}
	if got := fresh(sweep(t, m, 1, "--only=failed")); got != "bad" {
		t.Errorf("--only failed ran %q", got)
	}

	m.Build(rig.Image{Name: "bad", Speed: 0.5})
	if got := fresh(sweep(t, m, 0, "--reuse")); got != "bad" {
		t.Errorf("after one image changed, ran %q", got)
	}
	if got := fresh(sweep(t, m, 0, "--reuse", "--only=go*", "--env=HSA_ENABLE_SDMA=0")); got != "good" {
		t.Errorf("after a setting changed, ran %q", got)
	}
	rig.WriteFile(t, filepath.Join(m.Root, "proc/sys/kernel/osrelease"), "6.19.0\n")
	if got := fresh(sweep(t, m, 0, "--reuse")); got != "good bad" {
		t.Errorf("after the kernel changed, ran %q", got)
	}
	if out := m.Matrix("run", "--only=nothing"); out.Code != 2 {
		t.Errorf("--only with no match: %+v", out)
	}
}

func TestReuseTakesNoPassThatRepeatsHaveContradicted(t *testing.T) {
	t.Parallel()
	m, struck := flaky(t, "wrong")
	must(t, os.WriteFile(struck, nil, 0o644))
	sweep(t, m, 0)
	must(t, os.Remove(struck))
	sweep(t, m, 1, "--repeat=2", "--jobs=1")
	if result := named(t, sweep(t, m, 0, "--reuse"), "flaky"); flagged(result, matrix.Reused) {
		t.Error("the PASS from before the failure was reused")
	}
}

func TestResumeLooksPastOtherSweeps(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "a"}, rig.Image{Name: "b", Speed: 0.5})
	m.Write("images.yaml", quick+"images: [a, {image: localhost/b:latest, name: second}]\n")
	sweep(t, m, 0)
	if only := sweep(t, m, 0, "--only=b:latest"); len(only.Results) != 1 {
		t.Errorf("--only by a short name gave %+v", only.Results)
	}
	sweep(t, m, 0, "--set=gemm.size=32")
	if out := m.Matrix("run", "--resume"); !strings.Contains(out.Stderr, "2 of 2 cells are kept") {
		t.Errorf("got:\n%s", out.Stderr)
	}
}

func TestResumeKeepsTheCellsThatAStatusChose(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good"})
	dir, mounts := shared(t, m)
	m.Write("images.yaml", quick+mounts+`images:
  - {image: good, name: mended, checks: {c: test -e /shared/mended}}
  - {image: good, name: broken, checks: {c: 'while test -e /shared/hold; do sleep 0.1; done; false'}}
  - good
`)
	sweep(t, m, 1)
	for _, name := range []string{"mended", "hold"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	b := start(t, m, "--only=FAIL", "--jobs=1")
	eventually(t, "one cell has passed", b.says("PASS"))
	must(t, b.Process.Signal(os.Interrupt))
	b.wait()
	must(t, os.Remove(filepath.Join(dir, "hold")))

	m.Write("one.yaml", quick+mounts+"images: [{image: good, name: mended, checks: {c: test -e /shared/mended}}]\n")
	must(t, os.Remove(filepath.Join(dir, "mended")))
	sweep(t, m, 1, "--file=one.yaml", "--only=mended")
	sweep(t, m, 1, "--file=one.yaml", "--only=FAIL")

	run := sweep(t, m, 1, "--only=FAIL", "--resume")
	expect(t, run, "mended", matrix.Pass, "")
	if expect(t, run, "broken", matrix.Fail, matrix.CheckFailed); len(run.Results) != 2 {
		t.Errorf("got %d results", len(run.Results))
	}
}
