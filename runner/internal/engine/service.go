package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	servicePrefix = "matrix-podman-"
	// serviceIdle is also how long podman, after SIGTERM, waits for its requests. One that is starting a
	// container then waits for podman in turn, under locks that stall every podman of the store. So it is short.
	serviceIdle  = "--time=5"
	pingEvery    = time.Second
	startWithin  = time.Minute
	stopWithin   = 3 * time.Second
	maxSocketDir = 60 // a socket's path holds 107 bytes
)

// errEnded is of a service that was up, and ended before it was used. So does one whose matrix is suspended as it starts.
var errEnded = errors.New("podman's service ended at once; see whether \"podman info\" works")

// service is a "podman system service" of our own, on the user's store and
// configuration. A long-lived one has stale groups, and sits outside a batch job's cgroup.
type service struct {
	dir    string
	cmd    *exec.Cmd
	exited chan struct{}
}

func socketRoot() string {
	for _, dir := range []string{os.Getenv("XDG_RUNTIME_DIR"), os.TempDir()} {
		if dir != "" && len(dir) <= maxSocketDir && syscall.Access(dir, 3) == nil { // W_OK|X_OK
			return dir
		}
	}
	return "/tmp"
}

func startService(ctx context.Context) (*service, error) {
	path, err := exec.LookPath("podman")
	if err != nil {
		return nil, errors.New("podman is not installed; install it with your package manager (apt install podman, dnf install podman)")
	}
	// Whoever reaches the socket can act as the user; the folder's mode, 0700, keeps others out.
	dir, err := os.MkdirTemp(socketRoot(), fmt.Sprintf("%s%d-", servicePrefix, os.Getpid()))
	if err != nil {
		return nil, fmt.Errorf("make a folder for podman's socket: %w", err)
	}
	s := &service{dir: dir, exited: make(chan struct{})}
	if err := s.launch(path); err != nil {
		_ = os.RemoveAll(dir)
		return nil, fmt.Errorf("start podman's service: %w", err)
	}
	if err := s.await(ctx); err != nil {
		s.stop()
		return nil, err
	}
	go s.keepAwake()
	return s, nil
}

func (s *service) socket() string { return filepath.Join(s.dir, "podman.sock") }
func (s *service) log() string    { return filepath.Join(s.dir, "log") }
func (s *service) uri() string    { return "unix://" + s.socket() }

func (s *service) launch(podman string) error {
	log, err := os.Create(s.log())
	if err != nil {
		return err
	}
	defer log.Close()
	s.cmd = exec.Command(podman, "system", "service", serviceIdle, s.uri())
	s.cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		// These would have podman take a socket from systemd, or report to it.
		return strings.HasPrefix(pair, "LISTEN_") || strings.HasPrefix(pair, "NOTIFY_SOCKET=")
	})
	s.cmd.Stderr = log
	// Its own group keeps Ctrl-C from it: it must outlive the containers that it removes.
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	started := make(chan error)
	go func() {
		// Pdeathsig fires when the thread that forked ends, so keep that thread.
		runtime.LockOSThread()
		defer close(s.exited)
		err := s.cmd.Start()
		started <- err
		if err == nil {
			_ = s.cmd.Wait() // await and alive tell of its end
		}
	}()
	return <-started
}

// await polls the socket itself, as the bindings back off for 0.6 s when it is not there.
func (s *service) await(ctx context.Context) error {
	deadline := time.After(startWithin)
	for !s.listening() {
		select {
		case <-s.exited:
			if s.cmd.ProcessState.Success() {
				return errEnded
			}
			log, _ := os.ReadFile(s.log())
			return fmt.Errorf("podman's service did not start: %s; see whether \"podman info\" works", bytes.TrimSpace(log))
		case <-deadline:
			return fmt.Errorf("podman's service did not start within %s; see whether \"podman info\" works", startWithin)
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(3 * time.Millisecond):
		}
	}
	return nil
}

func (s *service) listening() bool {
	conn, err := net.Dial("unix", s.socket())
	return err == nil && conn.Close() == nil
}

// keepAwake keeps the service from ending for want of requests. If it ends all the same, it is started again.
func (s *service) keepAwake() {
	client := http.Client{Timeout: startWithin, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", s.socket()) },
	}}
	for {
		select {
		case <-s.exited:
			return
		case <-time.After(pingEvery):
			if response, err := client.Head("http://podman/_ping"); err == nil {
				_ = response.Body.Close()
			}
		}
	}
}

func (s *service) alive() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

func (s *service) stop() {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if !s.alive() {
			break
		}
		_ = syscall.Kill(-s.cmd.Process.Pid, signal)
		select {
		case <-s.exited:
		case <-time.After(stopWithin):
		}
	}
	_ = os.RemoveAll(s.dir) // "matrix clean" gets what is left
}

// RemoveStaleSockets removes the folders of private services whose matrix was killed.
func RemoveStaleSockets() {
	dirs, _ := filepath.Glob(filepath.Join(socketRoot(), servicePrefix+"*"))
	for _, dir := range dirs {
		var pid int
		if _, err := fmt.Sscanf(filepath.Base(dir), servicePrefix+"%d-", &pid); err == nil && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			_ = os.RemoveAll(dir) // another user's is not ours to remove
		}
	}
}
