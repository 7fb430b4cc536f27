package supervisor

import (
	"bytes"
	"fmt"

	"rocm-matrix/probes/protocol"
)

// Limits on what one cell passes on to its log.
const (
	maxLogBytes = 16 << 20
	maxLogLines = 100_000
	maxLogLine  = 16 << 10
)

// logQuota passes output on, line by line, until the cell has printed too much.
type logQuota struct {
	link         Link
	partial      []byte
	bytes, lines int
}

func (q *logQuota) spent() bool { return q.bytes >= maxLogBytes || q.lines >= maxLogLines }

func (q *logQuota) write(chunk []byte) {
	for len(chunk) > 0 && !q.spent() {
		piece := chunk[:min(len(chunk), maxLogLine-len(q.partial))]
		if i := bytes.IndexAny(piece, "\r\n"); i >= 0 {
			q.partial, chunk = append(q.partial, piece[:i]...), chunk[i+1:]
			q.flush()
			continue
		}
		q.partial, chunk = append(q.partial, piece...), chunk[len(piece):]
		if len(q.partial) == maxLogLine {
			end := lastWord(q.partial)
			word := q.partial[end:]
			q.partial = q.partial[:end]
			q.flush()
			if !q.spent() {
				q.partial = append(q.partial, word...)
			}
		}
	}
}

func (q *logQuota) flush() {
	if len(q.partial) == 0 {
		return
	}
	q.link.Send(protocol.Message{Kind: protocol.Log, Text: string(q.partial)})
	q.bytes, q.lines, q.partial = q.bytes+len(q.partial), q.lines+1, q.partial[:0]
	if q.spent() {
		q.link.Send(protocol.Message{Kind: protocol.Log, Text: fmt.Sprintf(
			"matrix-probe: the log is full (%d MiB or %d lines); from here on only a failed stage's first and last output is kept",
			maxLogBytes>>20, maxLogLines)})
	}
}
