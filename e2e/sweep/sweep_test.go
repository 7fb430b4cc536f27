// Package sweep_test runs the real matrix on real containers with the software GPU.
package sweep_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
)

// quick starts an images.yaml whose cells take a fraction of a second. More defaults may follow it.
const quick = "defaults:\n  python: none\n  suites: [gemm]\n  gemm: {size: 64, iterations: 10}\n"

// discrete is a GPU on which cells prepare while another is timed.
func discrete() rig.GPU { return rig.Chip("gfx1100") }

func parse(t testing.TB, out rig.Output) *matrix.Run {
	t.Helper()
	run, err := matrix.ReadRun(strings.NewReader(out.Stdout))
	if err != nil {
		t.Fatalf("%v\nexit %d\nstdout: %s\nstderr: %s", err, out.Code, out.Stdout, out.Stderr)
	}
	return run
}

// sweep runs "matrix run --json", and checks its exit code and that it left no container.
func sweep(t testing.TB, m *rig.Machine, code int, args ...string) *matrix.Run {
	t.Helper()
	return finished(t, m, code, m.Matrix(append([]string{"run", "--json"}, args...)...))
}

func finished(t testing.TB, m *rig.Machine, code int, out rig.Output) *matrix.Run {
	t.Helper()
	run := parse(t, out)
	if out.Code != code {
		t.Errorf("exit code %d, want %d\n%s", out.Code, code, out.Stderr)
	}
	if left := m.Containers(); len(left) > 0 {
		t.Errorf("containers left behind: %v", left)
	}
	return run
}

func named(t testing.TB, run *matrix.Run, name string) matrix.Result {
	t.Helper()
	i := slices.IndexFunc(run.Results, func(r matrix.Result) bool { return r.Name == name })
	if i < 0 {
		t.Fatalf("no result is named %s: %+v", name, run.Results)
	}
	return run.Results[i]
}

func expect(t testing.TB, run *matrix.Run, name string, status matrix.Status, cause matrix.Cause) matrix.Result {
	t.Helper()
	result := named(t, run, name)
	if result.Status != status || result.Cause != cause {
		t.Errorf("%s is %s %q (%s), want %s %q", name, result.Status, result.Cause, result.Evidence, status, cause)
	}
	if status != matrix.Pass && (result.Evidence == "" || result.Fix == "") {
		t.Errorf("%s lacks evidence or a fix: %+v", name, result.Verdict)
	}
	return result
}

func flagged(result matrix.Result, flag matrix.Flag) bool { return slices.Contains(result.Flags, flag) }

func logOf(t testing.TB, m *rig.Machine, result matrix.Result) string {
	t.Helper()
	return read(t, filepath.Join(m.State, result.Log))
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// shared returns a folder that containers can write, and the mounts entry that puts it at /shared.
func shared(t testing.TB, m *rig.Machine) (dir, mounts string) {
	t.Helper()
	dir = filepath.Join(m.Dir, "shared")
	must(t, os.Mkdir(dir, 0o777))
	return dir, "  mounts: [" + dir + ":/shared]\n"
}

func exists(path string) func() bool {
	return func() bool { _, err := os.Stat(path); return err == nil }
}

// background is a matrix that is still running.
type background struct {
	*exec.Cmd
	stdout, stderr syncBuffer
}

func start(t testing.TB, m *rig.Machine, args ...string) *background {
	t.Helper()
	b := &background{Cmd: m.Command("matrix", append([]string{"run", "--json"}, args...)...)}
	b.Stdout, b.Stderr = &b.stdout, &b.stderr
	must(t, b.Start())
	t.Cleanup(func() { _ = b.Process.Kill() })
	return b
}

func (b *background) wait() rig.Output {
	_ = b.Wait()
	return rig.Output{Stdout: b.stdout.String(), Stderr: b.stderr.String(), Code: b.ProcessState.ExitCode()}
}

func (b *background) says(text string) func() bool {
	return func() bool { return strings.Contains(b.stderr.String(), text) }
}

type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *syncBuffer) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *syncBuffer) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// flaky returns a machine whose one image, "flaky", shows a fault only while the file struck is absent, and then creates it.
func flaky(t *testing.T, fault string) (m *rig.Machine, struck string) {
	t.Helper()
	m = rig.New(t, discrete())
	m.Build(rig.Image{Name: "flaky", Fault: fault, Env: []string{"SOFTGPU_FAULT_ONCE=/shared/struck"}})
	dir, mounts := shared(t, m)
	m.Write("images.yaml", quick+mounts+"images: [flaky]\n")
	return m, filepath.Join(dir, "struck")
}
