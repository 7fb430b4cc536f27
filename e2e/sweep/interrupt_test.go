package sweep_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
)

// stuck starts a sweep and returns when "first" is decided and "holder" holds the
// GPU, with two more cells to come. Creating the file that it returns lets holder go on.
func stuck(t *testing.T, m *rig.Machine, args ...string) (b *background, proceed string) {
	t.Helper()
	m.Build(rig.Image{Name: "good"})
	dir, mounts := shared(t, m)
	m.Write("images.yaml", quick+mounts+`images:
  - {image: good, name: first}
  - {image: good, name: holder, checks: {c: "trap '' TERM INT; touch /shared/held; until test -e /shared/go; do sleep 0.1; done"}}
  - {image: good, name: waiter, env: {N: 1}}
  - {image: good, name: queued, env: {N: 2}}
`)
	b = start(t, m, append([]string{"--jobs=1"}, args...)...)
	eventually(t, "the holder has the GPU", exists(filepath.Join(dir, "held")))
	eventually(t, "the first cell is decided", b.says("[1/4]"))
	return b, filepath.Join(dir, "go")
}

func TestASignalKeepsWhatFinishedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		m := rig.New(t, discrete())
		b, _ := stuck(t, m)
		must(t, b.Process.Signal(signal))
		run := finished(t, m, code, b.wait())
		expect(t, run, "first", matrix.Pass, "")
		for _, name := range []string{"holder", "waiter", "queued"} {
			expect(t, run, name, matrix.Untested, matrix.Cancelled)
		}
		if left := services(b.Process.Pid); len(left) > 0 {
			t.Errorf("the service is left: %v", left)
		}
	}
}

func TestAClosedPipeDoesNotStopTheSweep(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good"})
	m.Write("images.yaml", quick+"images: [good]\n")
	rig.Run(t, m.Command("sh", "-c", `"$0" run 2>&1 | true`, rig.Matrix(t)))
	expect(t, finished(t, m, 0, m.Matrix("merge", "latest")), "good", matrix.Pass, "")
}

// Each signal lands at a series of moments that spans a sweep, from before podman is up to the last cell.
func TestSignalsAtEveryPhase(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good"})
	m.Write("images.yaml", quick+"variants: {a: {env: {N: 1}}, b: {env: {N: 2}}, c: {env: {N: 3}}}\nimages: [good]\n")
	rig.Matrix(t)
	began := time.Now()
	sweep(t, m, 0, "--jobs=2")
	whole := time.Since(began)

	const moments = 15
	for i := range moments {
		signal := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}[i%3]
		b := start(t, m, "--jobs=2")
		time.Sleep(whole * time.Duration(i+1) / moments)
		_ = b.Process.Signal(signal)
		decided := strings.Count(b.wait().Stderr, "] PASS")
		eventually(t, "the service has ended", func() bool { return len(services(b.Process.Pid)) == 0 })
		if signal == syscall.SIGKILL {
			eventually(t, "no container runs", func() bool { return m.Podman("ps", "--quiet") == "" })
			m.Matrix("clean")
		}
		if left := m.Containers(); len(left) > 0 {
			t.Fatalf("%v at moment %d left %v", signal, i, left)
		}
		latest := parse(t, m.Matrix("merge", "latest"))
		if sum := latest.Summary; sum[matrix.Pass] < decided || sum[matrix.Pass]+sum[matrix.Untested] != 3 {
			t.Errorf("%v at moment %d: %d cells had passed, and the saved run has %v", signal, i, decided, sum)
		}
	}
}

func TestAKilledRunEndsByItselfAndIsResumed(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	b, proceed := stuck(t, m)
	sockets := socketDir(t, b)
	m.Podman("create", "--name=not-ours", "good", "/bin/true")
	if out := m.Matrix("clean"); out.Code != 0 || len(m.Containers()) != 2 {
		t.Fatalf("clean touched a sweep under way: %+v", out)
	}

	must(t, b.Process.Kill())
	b.wait()
	eventually(t, "the container has ended", func() bool { return m.Podman("ps", "--quiet") == "" })
	eventually(t, "the service has ended", func() bool { return len(services(b.Process.Pid)) == 0 })
	m.Matrix("clean")
	if left := m.Podman("ps", "--all", "--format={{.Names}}"); left != "not-ours" || exists(sockets)() {
		t.Errorf("after clean there are the containers %q; the socket is left: %v", left, exists(sockets)())
	}
	m.Podman("rm", "not-ours")

	killed := parse(t, m.Matrix("merge", "latest"))
	first := expect(t, killed, "first", matrix.Pass, "")
	expect(t, killed, "holder", matrix.Untested, matrix.Cancelled)
	rig.WriteFile(t, proceed, "")
	resumed := sweep(t, m, 0, "--resume")
	if again := named(t, resumed, "first"); resumed.Summary[matrix.Pass] != 4 || again.Log != first.Log || len(again.Flags) > 0 {
		t.Errorf("summary %v; first is now %+v", resumed.Summary, again)
	}
}

// smallDisk runs matrix with a tmpfs of that size over dir, in a mount namespace of its own.
func smallDisk(t *testing.T, m *rig.Machine, dir, size, then string) rig.Output {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o755))
	args := []string{"--mount", "sh", "-c", `mount -t tmpfs -o size=$1 tmpfs "$2" || exit; ` + then, rig.Matrix(t), size, dir}
	if os.Geteuid() != 0 {
		return rig.Run(t, m.Command("podman", slices.Concat([]string{"unshare", "unshare"}, args)...))
	}
	return rig.Run(t, m.Command("unshare", args...))
}

func TestAFullDiskLosesNoResultAndHalfWritesNoFile(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	m.Build(rig.Image{Name: "good"}, rig.Image{Name: "floods", Fault: "flood"})
	m.Write("images.yaml", quick+"images: [good, floods]\n")
	out := smallDisk(t, m, m.State, "256k", `"$0" run --json --jobs=1; code=$?; "$0" merge latest >saved.json; exit $code`)
	if run := finished(t, m, 3, out); run.Summary[matrix.Pass] != 2 || !strings.Contains(out.Stderr, "no space left") {
		t.Errorf("summary %v\n%s", run.Summary, out.Stderr)
	}
	expect(t, parse(t, rig.Output{Stdout: read(t, filepath.Join(m.Dir, "saved.json"))}), "good", matrix.Pass, "")
}

func TestOutToARedirectedStdoutKeepsTheLinkAndTheOrder(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	traced(t, m, 1)
	link := filepath.Join(m.Dir, "stdout")
	must(t, os.Symlink("/proc/self/fd/1", link))
	rig.Run(t, m.Command("sh", "-c", `"$0" run --out "$1" >"$1.txt"`, rig.Matrix(t), link))
	text, saved := read(t, link+".txt"), m.Matrix("merge", "latest")
	table := strings.LastIndex(text, "\n}\n") + 3
	if _, err := os.Readlink(link); err != nil || !strings.Contains(text[table:], "PASS") {
		t.Fatalf("%v\n%s", err, text)
	}
	if got := named(t, parse(t, rig.Output{Stdout: text[:table]}), "c0"); got.Log != named(t, parse(t, saved), "c0").Log {
		t.Errorf("got %+v", got)
	}
}
