// Package protocol is the language that matrix and matrix-probe share: what
// the probe is asked to do, and what it observes. It holds no verdicts.
//
// A message is one line of JSON. Between a worker and the supervisor, lines
// travel on descriptors 3 (out) and 4 (in), out of reach of library chatter.
// Between the supervisor and the runner they travel on the container's
// standard streams, behind a token that only those two know.
package protocol

// Version changes whenever matrix and matrix-probe must be upgraded together.
const Version = 1

// ExitAbandoned is the status of a probe that ended because its runner fell silent.
const ExitAbandoned = 75

// Kind says which fields of a Message are set.
type Kind string

// Messages from the probe.
const (
	Hello   Kind = "hello"   // the supervisor is up; Version
	Begin   Kind = "begin"   // Stage, with no outcome yet; its Symptom is the one to report if the worker dies
	End     Kind = "end"     // Stage, complete
	Learned Kind = "facts"   // Facts, to merge with those known
	Log     Kind = "log"     // Text, one line of a worker's output
	Acquire Kind = "acquire" // Lease: gives up the mode held, then waits for Grant
	Release Kind = "release" // gives up the mode held, but not the memory
	Vacate  Kind = "vacate"  // the worker is gone: its lease and its memory are free
	Pong    Kind = "pong"    // answers Ping
	Done    Kind = "done"    // every suite has ended
)

// Ready is the line, with no token yet, by which the probe asks for Start.
const Ready = "matrix-probe is ready"

// Messages to the probe. The runner sends none before Ready or after Stop: if
// podman writes to a container that has ended, it drops that container's last output.
const (
	Start Kind = "start" // answers Ready; Text is the token
	Stop  Kind = "stop"  // answers Done
	Grant Kind = "grant" // answers Acquire
	Ping  Kind = "ping"  // the runner lives; without these the probe ends itself
)

// Message is one line of the protocol.
type Message struct {
	Kind    Kind   `json:"kind"`
	Version int    `json:"version,omitempty"`
	Text    string `json:"text,omitempty"`
	Stage   *Stage `json:"stage,omitempty"`
	Facts   *Facts `json:"facts,omitempty"`
	Lease   *Lease `json:"lease,omitempty"`
	// Seconds, with Begin, gives the stage a deadline of its own in place of the cell's.
	Seconds float64 `json:"seconds,omitempty"`
}

// Lease asks for the GPU. A worker holds it shared for all GPU work, start-up
// and exit included, and exclusive for warm-up and timing. Work on the CPU
// alone, such as importing torch or compiling, needs none.
type Lease struct {
	Exclusive bool `json:"exclusive,omitempty"`
	// Bytes is the most GPU memory that the worker will use. The supervisor
	// fills it in, and it stays reserved until Vacate.
	Bytes uint64 `json:"bytes,omitempty"`
	// Final says that, unless something fails, all of the cell's remaining work
	// holds the lease. The supervisor fills it in too.
	Final bool `json:"final,omitempty"`
}
