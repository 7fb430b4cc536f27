package progress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/internal/plain"
)

// labeller names cells by just what tells those of one run apart.
type labeller struct{ variants, gpus bool }

func newLabeller(run *matrix.Run) labeller {
	var l labeller
	gpuOf := map[string]string{}
	for _, result := range run.Results {
		l.variants = l.variants || result.Trial == nil && result.Variant != "default"
		cell := fmt.Sprint(result.Name, "\x00", result.Variant, "\x00", result.Repeat)
		if gpu, seen := gpuOf[cell]; seen && gpu != result.GPU {
			l.gpus = true
		}
		gpuOf[cell] = result.GPU
	}
	return l
}

func (l labeller) of(result matrix.Result) string {
	label := result.Name
	if l.variants || result.Trial != nil {
		label += " [" + result.Variant + "]"
	}
	if result.Repeat > 0 {
		label += fmt.Sprintf(" #%d", result.Repeat)
	}
	if l.gpus {
		label += " on GPU " + result.GPU
	}
	return plain.Line(label)
}

// hardware names the models of GPU that a run's cells are on.
func hardware(run *matrix.Run) string {
	var models []string
	for _, result := range run.Results {
		gpu := run.GPUOf(result)
		if model := fmt.Sprintf("%s (%s)", gpu.Model(), gpu.GFX); gpu.Name != "" && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	if len(models) == 0 && len(run.Hosts) > 0 {
		return plain.Line(run.Hosts[0].ID)
	}
	return plain.Line(cmp.Or(strings.Join(models, " and "), "this host"))
}

func speed(result matrix.Result) string {
	metric, ok := result.Headline()
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s %s %s", metric.Name, plain.Number(metric.Value), metric.Unit)
}

// figure returns a result's value in a column, or "-". One of another unit or other
// parameters than the column's, such as a shrunk size, says how it differs.
func figure(result matrix.Result, column matrix.Metric) string {
	metric, ok := result.Metric(column.Name)
	if !ok {
		return "-"
	}
	text := plain.Number(metric.Value)
	if metric.Unit != column.Unit {
		text += " " + cmp.Or(plain.Line(metric.Unit), "(no unit)")
	}
	for _, pair := range plain.Pairs(metric.Params) {
		if !slices.Contains(plain.Pairs(column.Params), pair) {
			text += " " + plain.Line(pair)
		}
	}
	if backend := metric.Info["backend"]; backend != "" {
		return text + " " + plain.Line(backend)
	}
	if metric.Share > 0 {
		text += fmt.Sprintf(" (%.0f%%)", 100*metric.Share)
	}
	return text
}

func remarks(result matrix.Result) []string {
	var words []string
	if result.Cause != "" {
		words = append(words, string(result.Cause))
	}
	if result.Status == matrix.NoPy312 && result.NativeStatus != "" {
		words = append(words, "native stages "+string(result.NativeStatus))
	}
	if result.Fallback() {
		words = append(words, "fallback to "+plain.Line(result.Target))
	}
	for _, flag := range result.Flags {
		if words = append(words, string(flag)); flag == matrix.Reused {
			words[len(words)-1] += " from " + result.MeasuredAt.Format("2006-01-02 15:04")
		}
	}
	if result.Simulated {
		words = append(words, "simulated")
	}
	return words
}
