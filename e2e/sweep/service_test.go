package sweep_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"rocm-matrix/internal/rig"
	"rocm-matrix/matrix"
)

func socketDir(t *testing.T, b *background) string {
	t.Helper()
	for _, root := range []string{os.Getenv("XDG_RUNTIME_DIR"), os.TempDir(), "/tmp"} {
		if dirs, _ := filepath.Glob(filepath.Join(root, fmt.Sprintf("matrix-podman-%d-*", b.Process.Pid))); len(dirs) == 1 {
			return dirs[0]
		}
	}
	t.Fatal("no socket folder")
	return ""
}

// services returns the processes of a matrix's private podman service.
func services(pid int) []int { return processes(fmt.Sprintf("/matrix-podman-%d-", pid)) }

// processes returns those with that text in their command line.
func processes(with string) []int {
	var found []int
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), with) {
			n, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found = append(found, n)
		}
	}
	return found
}

func signalService(t *testing.T, b *background, signal syscall.Signal) {
	t.Helper()
	pids := services(b.Process.Pid)
	if len(pids) == 0 {
		t.Fatal("found no service")
	}
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal)
	}
}

// occupy leaves the private service in a request that never ends, as one is that starts a container
// when SIGTERM comes. It returns the service's socket.
func occupy(t *testing.T, b *background) string {
	t.Helper()
	socket := filepath.Join(socketDir(t, b), "podman.sock")
	conn, err := net.Dial("unix", socket)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprint(conn, "POST /v4.0.0/libpod/volumes/create HTTP/1.1\r\nHost: d\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n")
	if status, _ := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, "100") {
		t.Fatalf("the service answers %q", status)
	}
	return socket
}

func TestThePrivateServiceIsStartedAgainIfItDies(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	b, proceed := stuck(t, m)
	signalService(t, b, syscall.SIGKILL)
	rig.WriteFile(t, proceed, "")
	run := finished(t, m, 0, b.wait())
	if log := logOf(t, m, named(t, run, "holder")); !strings.Contains(log, "starting the cell again") {
		t.Errorf("the holder did not notice:\n%s", log)
	}
}

func TestANamedServiceThatDiesBlamesNoImage(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	uri, _ := m.Service()
	b, _ := stuck(t, m, "--connection", uri)
	// Rootless, the service is a child of the process that was started.
	for _, pid := range processes("service\x00--time=0\x00" + uri) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	out := b.wait()
	run := parse(t, out)
	expect(t, run, "first", matrix.Pass, "")
	for _, name := range []string{"holder", "waiter", "queued"} {
		expect(t, run, name, matrix.Untested, matrix.EngineError)
	}
	eventually(t, "the containers have ended", func() bool { return m.Podman("ps", "--quiet") == "" })
	m.Matrix("clean")
	if images := m.Podman("images", "--format={{.Repository}}"); out.Code != 3 || len(m.Containers()) > 0 || images != "localhost/good" {
		t.Errorf("exit %d; left after clean: %v and %s", out.Code, m.Containers(), images)
	}
}

func TestABusyServiceDoesNotLongOutliveAKilledRun(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	b, _ := stuck(t, m)
	occupy(t, b)
	must(t, b.Process.Kill())
	b.wait()
	for deadline := time.Now().Add(time.Minute); len(services(b.Process.Pid)) > 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the service is left")
		}
	}
	if m.Matrix("clean"); len(m.Containers()) > 0 {
		t.Errorf("left after clean: %v", m.Containers())
	}
}

func TestASignalToEveryProcessOfAJobLeavesNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	b, _ := stuck(t, m)
	socket := occupy(t, b)
	signalService(t, b, syscall.SIGTERM)
	eventually(t, "the service refuses", func() bool { return !exists(socket)() })
	must(t, b.Process.Signal(syscall.SIGTERM))
	expect(t, finished(t, m, 143, b.wait()), "first", matrix.Pass, "")
}

func TestASignalSavesTheShardBeforePodmanAnswers(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	out := filepath.Join(m.Dir, "shard.json")
	b, _ := stuck(t, m, "--shard=1/2", "--out="+out)
	signalService(t, b, syscall.SIGSTOP)
	must(t, b.Process.Signal(syscall.SIGTERM))
	eventually(t, "the shard is saved", exists(out))
	early := m.Matrix("merge", out)
	signalService(t, b, syscall.SIGCONT)
	expect(t, parse(t, early), "first", matrix.Pass, "")
	expect(t, parse(t, early), "holder", matrix.Untested, matrix.Cancelled)
	if !strings.Contains(early.Stderr, "shard 2/2 is missing") {
		t.Errorf("it is no shard: %s", early.Stderr)
	}
	if ended := b.wait(); read(t, out) != ended.Stdout {
		t.Errorf("the file is not the final run:\n%s\n%s", read(t, out), ended.Stdout)
	}
}

// wrapPodman has a line of shell run before each start of a private service.
func wrapPodman(t *testing.T, m *rig.Machine, line string) {
	t.Helper()
	podman, err := exec.LookPath("podman")
	must(t, err)
	script := m.Write("bin/podman", "#!/bin/sh\nif test \"$2\" = service; then "+line+"; fi\nexec "+podman+" \"$@\"\n")
	must(t, os.Chmod(script, 0o755))
	m.Env = append(m.Env, "PATH="+filepath.Dir(script)+":"+os.Getenv("PATH"))
}

func TestAServiceThatEndsBeforeItIsUsedIsStartedAgain(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	traced(t, m, 1)
	wrapPodman(t, m, "mkdir "+m.Dir+"/ended 2>/dev/null && exit 0")
	expect(t, sweep(t, m, 0), "c0", matrix.Pass, "")
	if !exists(m.Dir + "/ended")() {
		t.Error("no service ended")
	}
}

func TestASignalWhilePodmanStartsIsNoFaultOfPodman(t *testing.T) {
	t.Parallel()
	m := rig.New(t, discrete())
	traced(t, m, 3)
	wrapPodman(t, m, "kill $PPID; exec sleep 60")
	run := sweep(t, m, 143, "--only=c1")
	if expect(t, run, "c1", matrix.Untested, matrix.Cancelled); len(run.Results) != 1 {
		t.Errorf("--only left %d cells", len(run.Results))
	}
}
