package runner

import (
	"bytes"
	"slices"
	"sync"
)

// tail keeps the end of what is written to it. It is safe for concurrent use.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

const tailBytes = 32 << 10

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kept = append(t.kept, p...); len(t.kept) > 2*tailBytes {
		// It starts at a whole line if it can, since half a secret is not masked.
		end := t.kept[len(t.kept)-tailBytes:]
		t.kept = append(t.kept[:0], end[bytes.IndexByte(end[:tailBytes/2], '\n')+1:]...)
	}
	return len(p), nil
}

func (t *tail) bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.kept)
}
