// Package progress tells a headless sweep to people: a line as each cell is
// decided, and a summary at the end.
package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/internal/plain"
)

// Terminal describes where text goes. The zero value is a file or a pipe.
type Terminal struct {
	Width  int
	Colour bool
}

// Printer follows a sweep's events.
type Printer struct {
	out      io.Writer
	terminal Terminal
	run      matrix.Run
	labels   labeller
	decided  int
	active   map[int]matrix.Progress
	// told holds when each image's pull was last reported in a log.
	told  map[string]time.Time
	drawn time.Time
}

// New returns a printer. On a terminal it also keeps a line of what is under way.
func New(out io.Writer, terminal Terminal) *Printer {
	return &Printer{out: out, terminal: terminal, active: map[int]matrix.Progress{}, told: map[string]time.Time{}}
}

// Show takes the next event.
func (p *Printer) Show(event matrix.Event) {
	switch e := event.(type) {
	case matrix.Planned:
		p.planned(e)
	case matrix.Added:
		p.run.Results = append(p.run.Results, e.Result)
	case matrix.Progress:
		p.progress(e)
	case matrix.Decided:
		p.result(e)
	case matrix.Notice:
		p.println(plain.Line(e.Text))
	case matrix.Finished:
		clear(p.active)
		saved := ""
		if e.Path != "" {
			saved = " Saved with its logs: " + e.Path
		}
		p.println(fmt.Sprintf("Took %.1f s.%s", e.Run.Seconds, saved))
	}
}

func (p *Printer) planned(e matrix.Planned) {
	p.run, p.labels = e.Run, newLabeller(&e.Run)
	p.run.Results = slices.Clone(e.Run.Results)
	if len(e.Run.Results) > 0 {
		p.println(fmt.Sprintf("Testing %s on %s", plain.Count(len(e.Run.Results), "cell"), hardware(&e.Run)))
	}
	if len(e.Pulls) > 0 {
		p.println(fmt.Sprintf("Pulling %s; a ROCm image can take tens of GB (--pull never skips them):", plain.Count(len(e.Pulls), "image")))
	}
	for _, ref := range e.Pulls {
		p.println("  " + plain.Line(ref))
	}
}

func (p *Printer) progress(e matrix.Progress) {
	const logEvery, drawEvery = 15 * time.Second, 100 * time.Millisecond
	p.active[e.Index] = e
	if e.Phase == matrix.Queued {
		delete(p.active, e.Index)
	}
	result := p.run.Results[e.Index]
	switch {
	case e.Phase == matrix.Retrying:
		p.println(p.labels.of(result) + " failed in a way that may not repeat; running it again alone")
	case e.Phase == matrix.Pulling && p.terminal.Width == 0 && e.Total > 0 && time.Since(p.told[result.Image]) >= logEvery:
		p.told[result.Image] = time.Now()
		p.println(plain.Line(result.Image) + ": " + activity(e))
	case p.terminal.Width == 0 && time.Since(p.drawn) >= time.Minute:
		p.println(p.labels.of(result) + ": " + activity(e)) // a log that stays silent looks hung
	case p.terminal.Width > 0 && (time.Since(p.drawn) >= drawEvery || e.Phase == matrix.Starting):
		p.draw()
	}
}

func (p *Printer) result(e matrix.Decided) {
	delete(p.active, e.Index)
	p.decided++
	// A host fault or a cancellation strikes many cells alike, and the summary tells it once.
	// A cell that opened the wrong GPU is alone in that.
	stray := e.Result.Cause == matrix.DeviceMissing && e.Result.Target != ""
	if e.Result.Status == matrix.Untested && slices.Contains(hostWide, e.Result.Cause) && !stray {
		return
	}
	total := len(p.run.Results)
	line := fmt.Sprintf("[%*d/%d] %s %s", len(fmt.Sprint(total)), p.decided, total, p.terminal.status(e.Result.Status), p.labels.of(e.Result))
	for _, part := range []string{speed(e.Result), strings.Join(remarks(e.Result), ", ")} {
		if part != "" {
			line += "  " + part
		}
	}
	p.println(line)
}

var hostWide = []matrix.Cause{matrix.DeviceMissing, matrix.DevicePermission, matrix.Cancelled, matrix.GPUUnresponsive}

func (p *Printer) println(line string) {
	if p.terminal.Width > 0 {
		line = "\r" + ansi.EraseEntireLine + line
	}
	fmt.Fprintln(p.out, line)
	p.draw()
}

func (p *Printer) draw() {
	if p.drawn = time.Now(); p.terminal.Width == 0 {
		return
	}
	var parts []string
	for index, e := range p.active {
		parts = append(parts, p.labels.of(p.run.Results[index])+": "+activity(e))
	}
	slices.Sort(parts)
	fmt.Fprint(p.out, "\r", ansi.EraseEntireLine, ansi.Truncate(strings.Join(parts, "; "), p.terminal.Width-1, "…"))
}

func activity(e matrix.Progress) string {
	switch {
	case e.Phase == matrix.Pulling && e.Total > 0:
		return fmt.Sprintf("pulled %s of %s GB", plain.Number(float64(e.Done)/1e9), plain.Number(float64(e.Total)/1e9))
	case e.Phase == matrix.Waiting:
		return "waiting for the GPU"
	case e.Stage != "":
		return plain.Line(e.Stage)
	default:
		return string(e.Phase)
	}
}

var colours = map[matrix.Status]ansi.BasicColor{
	matrix.Pass: ansi.Green, matrix.InvalidFunc: ansi.Magenta, matrix.NoPy312: ansi.Yellow, matrix.Fail: ansi.Red, matrix.Untested: ansi.Blue,
}

func (t Terminal) status(status matrix.Status) string {
	text := fmt.Sprintf("%-*s", len(matrix.InvalidFunc), status)
	if !t.Colour {
		return text
	}
	return ansi.Style{}.Bold().ForegroundColor(colours[status]).Styled(text)
}
