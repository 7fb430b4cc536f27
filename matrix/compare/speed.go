package compare

import (
	"fmt"
	"math"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/internal/fold"
	"rocm-matrix/matrix/internal/plain"
	"rocm-matrix/matrix/internal/stats"
)

// DefaultTolerance is how far a speed may move between two single containers
// before a diff takes notice.
const DefaultTolerance = 0.10

// gateAlpha is the chance of failing on noise that a gate aims at. It is below
// an experiment's, since a gate runs on every push.
const gateAlpha = 0.01

// speedRule decides which changes of speed are real.
//
// Samples from one container share its clocks, its memory layout and its tuning,
// so their standard error says little of the next container. A single reading is
// therefore taken to be as uncertain as one sample, or as the sweep shows containers
// to be, whichever is more; and it has to clear the tolerance too.
type speedRule struct {
	tolerance float64
	// alpha is gateAlpha, shared among all comparisons.
	alpha   float64
	between map[quantity]float64
}

func newSpeedRule(pairs []pair, tolerance float64) speedRule {
	between, comparisons := noiseBetweenContainers(pairs)
	return speedRule{tolerance, gateAlpha / float64(max(comparisons, 1)), between}
}

// metrics yields each quantity that both runs measured.
func (p pair) metrics(yield func(before, after matrix.Metric) bool) {
	if !p.tested() {
		return
	}
	for _, after := range p.after.Metrics {
		// A speed-up also falls when the code it is measured against gets faster.
		if strings.HasSuffix(after.Name, ".speedup") {
			continue
		}
		if before, ok := fold.Find(p.before.Metrics, after); ok && !yield(before, after) {
			return
		}
	}
}

func (r speedRule) findings(p pair) []Finding {
	var findings []Finding
	for before, after := range p.metrics {
		if finding, moved := r.judge(p, before, after); moved {
			finding.Subject = fold.Describe(after)
			finding.Text = fmt.Sprintf("%s → %s%s", plain.Number(before.Value), amount(after.Value, after.Unit), finding.Text)
			findings = append(findings, finding)
		}
	}
	return append(findings, p.unmatched()...)
}

// judge returns a finding whose Text is to follow the two values.
func (r speedRule) judge(p pair, before, after matrix.Metric) (finding Finding, moved bool) {
	speedup := fold.Speedup(after, before)
	if speedup == 0 {
		return fromZero(before, after)
	}
	was, is := fold.Readings(p.before.Repeats(), before), fold.Readings(p.after.Repeats(), after)
	if effect, ok := measure(is, was, after, r.alpha); ok {
		// The two runs did not take turns, so the whole interval has to clear the least effect.
		moved = effect.Low > DefaultLeastEffect || effect.High < -DefaultLeastEffect
		return p.weigh(effect.Change, ", "+effect.String()), moved
	}
	change := speedup - 1
	if math.Abs(change) <= r.tolerance {
		return Finding{}, false
	}
	text := ", " + plain.Percent(change) + "%"
	within := math.Hypot(stats.Scatter(stats.Logs(before.Samples)), stats.Scatter(stats.Logs(after.Samples)))
	noise := max(within, r.between[quantity{p.key.Column, fold.IDOf(after)}])
	if math.Abs(math.Log(speedup)) <= stats.Sigmas(r.alpha)*noise {
		return Finding{Kind: Warning, Change: change, Text: text + ", but within this metric's noise"}, change < 0
	}
	return p.weigh(change, text), true
}

// weigh names a change that is beyond noise, unless a foreign process can explain it.
func (p pair) weigh(change float64, text string) Finding {
	switch {
	case change < 0 && p.after.Has(matrix.Contended):
		return Finding{Kind: Warning, Change: change, Text: text + ", but another process used the GPU"}
	case change < 0:
		return Finding{Kind: Regression, Change: change, Text: text}
	case p.before.Has(matrix.Contended):
		return Finding{Kind: Note, Change: change, Text: text + ", but another process used the GPU in the old run"}
	}
	return Finding{Kind: Improvement, Change: change, Text: text}
}

// fromZero judges a user's metric that is not positive on both sides, and so has no ratio.
func fromZero(before, after matrix.Metric) (Finding, bool) {
	worse := after.Value < before.Value != fold.Lower(after)
	finding := Finding{Kind: Note}
	switch {
	case worse && !fold.Lower(after) && before.Value > 0:
		finding.Kind, finding.Change = Regression, -1
	case worse:
		finding.Kind = Warning
	}
	return finding, before.Value != after.Value
}

// unmatched names the old metrics that a working cell no longer has, so that a
// gate does not silently stop watching them.
func (p pair) unmatched() []Finding {
	if !fold.Usable(p.after.Result) || p.before.Status != p.after.Status {
		return nil
	}
	var findings []Finding
	told := map[string]bool{}
	for _, before := range p.before.Metrics {
		if _, ok := fold.Find(p.after.Metrics, before); ok || told[before.Name] {
			continue
		}
		told[before.Name] = true
		text := "not compared: no longer measured"
		switch after, ok := p.after.Metric(before.Name); {
		case ok && after.Unit != before.Unit:
			text = fmt.Sprintf("not compared: now in %q, not %q; renew the baseline", after.Unit, before.Unit)
		case ok:
			text = "not compared: now measured as " + fold.Describe(after) + "; renew the baseline"
		}
		findings = append(findings, Finding{Kind: Warning, Subject: fold.Describe(before), Text: text})
	}
	return findings
}

func amount(value float64, unit string) string {
	return strings.TrimSpace(plain.Number(value) + " " + unit)
}
