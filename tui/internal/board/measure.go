package board

import (
	"maps"
	"slices"
	"strings"

	"rocm-matrix/matrix"
)

// Measure is a quantity that can be ranked: the metrics of one name and unit, and equal params.
type Measure struct {
	Name, Params, Unit string
	Lower              bool // is better
	// ShareOf is what its bars are drawn against, such as "peak". Empty means the best value.
	ShareOf string

	count int
	best  map[string]*Cell // by model of GPU
}

// Key identifies the measure across loads.
func (m *Measure) Key() string { return m.Name + " " + m.Unit + " " + m.Params }

// Params writes a metric's params in a fixed order.
func Params(metric matrix.Metric) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(metric.Params)) {
		pairs = append(pairs, name+"="+metric.Params[name])
	}
	return strings.Join(pairs, " ")
}

// headlines are the metrics to show unasked, the one preferred last.
var headlines = []string{"gemm", "torch.gemm"}

type ranking struct {
	// Measures are in the order first seen.
	Measures []*Measure
	byKey    map[string]*Measure
	headline *Measure
}

func newRanking() ranking { return ranking{byKey: map[string]*Measure{}} }

func (r *ranking) rank(cell *Cell) {
	cell.measures = make([]*Measure, len(cell.Metrics))
	for i, metric := range cell.Metrics {
		m := r.measureOf(metric)
		cell.measures[i] = m
		m.count++
		if _, of := share(cell, metric); of != "" {
			m.ShareOf = of
		}
		if r.headline == nil || m.outshines(r.headline) {
			r.headline = m
		}
		if cell.Status != matrix.Pass || cell.Trial != nil {
			continue
		}
		model := cell.Device.Model()
		if best, ok := m.best[model].metric(m); !ok || m.beats(metric.Value, best.Value) {
			m.best[model] = cell
		}
	}
}

func (r *ranking) measureOf(metric matrix.Metric) *Measure {
	m := &Measure{Name: metric.Name, Params: Params(metric), Unit: metric.Unit, Lower: metric.Better == "lower"}
	if known := r.byKey[m.Key()]; known != nil {
		return known
	}
	m.best = map[string]*Cell{}
	r.byKey[m.Key()], r.Measures = m, append(r.Measures, m)
	return m
}

// outshines prefers a headline, and among its params those that most cells have.
func (m *Measure) outshines(other *Measure) bool {
	if m.Name == other.Name {
		return m.count > other.count
	}
	return slices.Index(headlines, m.Name) > slices.Index(headlines, other.Name)
}

func (m *Measure) beats(value, other float64) bool {
	if m.Lower {
		return value < other
	}
	return value > other
}

func (c *Cell) metric(m *Measure) (matrix.Metric, bool) {
	if c != nil {
		if i := slices.Index(c.measures, m); i >= 0 {
			return c.Metrics[i], true
		}
	}
	return matrix.Metric{}, false
}

// share returns a metric as a fraction of the GPU's limit, and that limit's name.
func share(cell *Cell, metric matrix.Metric) (float64, string) {
	switch {
	case metric.ShareOf != "":
		return metric.Share, metric.ShareOf
	case slices.Contains(headlines, metric.Name) && cell.Device.PeakTFLOPS > 0:
		return metric.Value / cell.Device.PeakTFLOPS, "peak"
	}
	return 0, ""
}

// Measure returns what the grid shows: the measure chosen, or else the headline. It is nil while there is none.
func (b *Board) Measure() *Measure {
	if chosen := b.byKey[b.view.Measure]; chosen != nil {
		return chosen
	}
	return b.headline
}

// Reading is a cell's number in the grid.
type Reading struct {
	Value float64
	// Share is the length of its bar; 0 for none.
	Share float64
	Best  bool
	// Other names a metric that stands in for the measure shown, and is not ranked.
	Other string
}

// Reading returns a cell's value of the measure shown, or else its nearest stand-in.
func (b *Board) Reading(cell *Cell) (Reading, bool) {
	m := b.Measure()
	if m == nil {
		return Reading{}, false
	}
	metric, ok := cell.metric(m)
	if !ok {
		if metric, ok = cell.Metric(m.Name); !ok && m.Name == "torch.gemm" {
			metric, ok = cell.Metric("gemm")
		}
		return Reading{Value: metric.Value, Other: metric.Name}, ok && metric.Unit == m.Unit
	}
	leader := m.best[cell.Device.Model()]
	reading := Reading{Value: metric.Value, Best: leader == cell}
	if m.ShareOf != "" {
		reading.Share, _ = share(cell, metric)
	} else if best, ok := leader.metric(m); ok && best.Value > 0 && metric.Value > 0 {
		reading.Share = metric.Value / best.Value
		if m.Lower {
			reading.Share = 1 / reading.Share
		}
	}
	return reading, true
}
