// Package engine is the runner's podman: a private service or a named one,
// spoken to through the v5 bindings.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings"
	"github.com/containers/podman/v5/pkg/bindings/system"
	"github.com/sirupsen/logrus"
)

// Engine is a connection to podman. It is safe for concurrent use.
type Engine struct {
	named    *destination // nil for a private service
	rootless bool
	version  string

	mu      sync.Mutex
	service *service
	// bound is a context from the bindings, which keep their connection in one.
	bound context.Context // the bindings give no other handle
	// unlimited is set once podman has refused resource limits.
	unlimited bool
}

// Open connects to the podman that connection names, by URL or by name. If it
// is empty, Open starts a private service.
func Open(ctx context.Context, connection string) (*Engine, error) {
	// The bindings log to stderr, across the progress display, what they also return.
	logrus.SetOutput(io.Discard)
	e := &Engine{rootless: RootlessHere()}
	if connection != "" {
		named, err := resolve(ctx, connection)
		if err != nil {
			return nil, err
		}
		e.named = &named
	}
	bound, err := e.connect(ctx)
	if err != nil {
		e.Close()
		return nil, err
	}
	version := bindings.ServiceVersion(bound)
	if e.version = version.String(); version.Major == 4 && version.Minor < 3 {
		e.Close()
		return nil, fmt.Errorf("podman %s is too old; install 4.3 or later", version)
	}
	if e.named != nil {
		info, err := e.Info(ctx)
		if err != nil {
			return nil, err
		}
		e.rootless = info.Host.Security.Rootless
	}
	return e, nil
}

// RootlessHere reports whether a podman that this process starts is rootless.
// It is so too under "podman unshare", where the process seems to be root.
func RootlessHere() bool {
	outside := os.Getenv("_CONTAINERS_ROOTLESS_UID")
	return os.Geteuid() != 0 || outside != "" && outside != "0"
}

// Close stops the private service.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.service != nil {
		e.service.stop()
		e.service, e.bound = nil, nil
	}
}

// Remote reports whether podman may be on another machine. Any named
// connection may: a unix socket can be forwarded, or mounted into a CI job.
func (e *Engine) Remote() bool { return e.named != nil }

// Rootless reports whether podman runs without root.
func (e *Engine) Rootless() bool { return e.rootless }

// Version is podman's.
func (e *Engine) Version() string { return e.version }

// Flags are those that point the podman command at this engine.
func (e *Engine) Flags() []string {
	switch {
	case e.named == nil:
		return nil
	case e.named.Identity == "":
		return []string{"--url=" + e.named.URI}
	default:
		return []string{"--url=" + e.named.URI, "--identity=" + e.named.Identity}
	}
}

// Info is podman's account of its host. It is slow, as podman asks the package manager.
func (e *Engine) Info(ctx context.Context) (*define.Info, error) {
	return call(ctx, e, func(ctx context.Context) (*define.Info, error) { return system.Info(ctx, nil) })
}

// connect returns the bindings' context, starting the service again if it has ended.
func (e *Engine) connect(ctx context.Context) (context.Context, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.bound != nil && (e.service == nil || e.service.alive()) {
		return e.bound, nil
	}
	bound, err := e.bind(ctx)
	if errors.Is(err, errEnded) && ctx.Err() == nil {
		bound, err = e.bind(ctx)
	}
	e.bound = bound
	return bound, err
}

func (e *Engine) bind(ctx context.Context) (context.Context, error) {
	to := e.named
	if to == nil {
		if e.service != nil {
			e.service.stop()
		}
		var err error
		if e.service, err = startService(ctx); err != nil {
			return nil, err
		}
		to = &destination{URI: e.service.uri()}
	}
	bound, err := bindings.NewConnectionWithIdentity(ctx, to.URI, to.Identity, false)
	if err != nil && e.service != nil && !e.service.listening() {
		return nil, errEnded
	}
	if err != nil {
		if cause := new(bindings.ConnectError); errors.As(err, cause) {
			err = cause.Err
		}
		return nil, fmt.Errorf("cannot reach podman at %s: %w", to.redacted(), err)
	}
	return bound, nil
}

// call runs a function of the bindings under ctx, on sockets of its own that
// close when it returns or ctx ends. The bindings' Attach swaps its connection's
// transport, so it may share none, and it ignores its context once attached.
func call[T any](ctx context.Context, e *Engine, do func(context.Context) (T, error)) (T, error) {
	var none T
	bound, err := e.connect(ctx)
	if err != nil {
		return none, err
	}
	shared, err := bindings.GetClient(bound)
	if err != nil {
		return none, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	own := *shared
	own.Client = &http.Client{Transport: &http.Transport{
		DisableCompression: true,
		DialContext: func(dialing context.Context, _, _ string) (net.Conn, error) {
			socket, err := e.dial(dialing, bound)
			if err != nil && e.named == nil && dialing.Err() == nil {
				// A scheduler signals every process of a job, and a service that is ending refuses at once.
				socket, err = e.redial(dialing)
			}
			if err != nil {
				return nil, err
			}
			context.AfterFunc(ctx, func() { _ = socket.Close() })
			return socket, nil
		},
	}}
	return do(scope{ctx, bound, &own})
}

// dial opens a socket. After a failure the next call connects afresh, as a broken ssh session or service needs.
func (e *Engine) dial(ctx, bound context.Context) (net.Conn, error) {
	client, err := bindings.GetClient(bound)
	if err != nil {
		return nil, err
	}
	socket, err := client.GetDialer(ctx)
	if err != nil && ctx.Err() == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		// A service that is only too busy to answer still has its containers attached.
		if e.bound == bound && !errors.Is(err, syscall.EAGAIN) {
			e.bound = nil
		}
	}
	return socket, err
}

func (e *Engine) redial(ctx context.Context) (net.Conn, error) {
	bound, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	return e.dial(ctx, bound)
}

// scope is a caller's context with the bindings' values in it.
type scope struct {
	context.Context                 // a scope is a context
	bound           context.Context // the bindings give no other handle
	connection      *bindings.Connection
}

func (s scope) Value(key any) any {
	if own := s.Context.Value(key); own != nil {
		return own
	}
	value := s.bound.Value(key)
	if _, ok := value.(*bindings.Connection); ok {
		return s.connection
	}
	return value
}

// do is call for a function with no result.
func do(ctx context.Context, e *Engine, f func(context.Context) error) error {
	_, err := call(ctx, e, func(ctx context.Context) (struct{}, error) { return struct{}{}, f(ctx) })
	return err
}
