package supervisor

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
)

// A failed stage keeps the start of its output, where the cause often stands,
// and the end, where the crash does.
const (
	headBytes = 8 << 10
	tailBytes = 16 << 10
)

// output drains a worker's stdout and stderr, however fast they come.
type output struct {
	pipe *os.File
	raw  syscall.RawConn
	log  *logQuota

	mu         sync.Mutex
	buffer     [64 << 10]byte // a pipe's capacity
	head, tail []byte
	omitted    int
}

func follow(pipe *os.File, log *logQuota) *output {
	raw, _ := pipe.SyscallConn() // fails only for a nil file
	o := &output{pipe: pipe, raw: raw, log: log}
	go func() {
		for open := true; open; {
			err := raw.Read(func(fd uintptr) bool {
				n, err := o.drain(fd)
				open = n > 0 || errors.Is(err, syscall.EINTR)
				return !errors.Is(err, syscall.EAGAIN)
			})
			open = open && err == nil
		}
	}()
	return o
}

func (o *output) drain(fd uintptr) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := syscall.Read(int(fd), o.buffer[:])
	if n <= 0 {
		return n, err
	}
	chunk := o.buffer[:n]
	o.log.write(chunk)
	room := min(headBytes-len(o.head), n)
	o.head, o.tail = append(o.head, chunk[:room]...), append(o.tail, chunk[room:]...)
	if over := len(o.tail) - tailBytes; over > 0 {
		o.omitted += over
		o.tail = append(o.tail[:0], o.tail[over:]...)
	}
	return n, nil
}

// take returns what was printed since the last call. It empties the pipe first:
// a worker prints before it reports, but the two travel apart.
func (o *output) take() string {
	_ = o.raw.Control(func(fd uintptr) { _, _ = o.drain(fd) })
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log.flush()
	text := string(o.head) + string(o.tail)
	if o.omitted > 0 {
		head, tail := o.head[:lastWord(o.head)], o.tail[afterFirstWord(o.tail):]
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, o.omitted+len(text)-len(head)-len(tail), tail)
	}
	o.head, o.tail, o.omitted = nil, nil, 0
	return text
}

func (o *output) close() {
	o.take()
	closeAll(o.pipe)
}
