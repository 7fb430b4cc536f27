package kernelbench

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Comparison is a candidate against a baseline, over the problems that both tried.
type Comparison struct {
	Baseline  string `json:"baseline"`
	Candidate string `json:"candidate"`
	Simulated bool   `json:"simulated"`
	// Verified says that each speed-up is between problems with equal hashes.
	Verified bool `json:"verified"`
	Score
	Levels []Score `json:"levels"`
	Rows   []Row   `json:"rows"`
	// Changed lists the problems left out because their hashes differ.
	Changed []string `json:"changed"`
	// Unshared counts the problems left out because only one side has them.
	Unshared int `json:"unshared"`
}

// Score sums up a level, or all of them. FastP is the share of the problems,
// failed ones included, whose speed-up is strictly above P.
type Score struct {
	Level    string  `json:"level,omitempty"`
	Problems int     `json:"problems"`
	Geomean  float64 `json:"geomean,omitempty"` // of the speed-ups that there are
	Fast0    float64 `json:"fast_0"`
	Fast1    float64 `json:"fast_1"`
	Fast2    float64 `json:"fast_2"`
}

// Row is one problem. A side that failed has no time, and then there is no speed-up.
type Row struct {
	Level       string  `json:"level"`
	Problem     string  `json:"problem"`
	BaselineMS  float64 `json:"baseline_ms,omitempty"`
	CandidateMS float64 `json:"candidate_ms,omitempty"`
	Speedup     float64 `json:"speedup,omitempty"`
}

// Compare returns the candidate's speed-ups over the baseline.
func Compare(baseline, candidate Baseline) (Comparison, error) {
	c := Comparison{
		Baseline: baseline.Label, Candidate: candidate.Label, Simulated: baseline.simulated || candidate.simulated,
		Verified: true, Changed: []string{}, Unshared: len(baseline.timings) + len(candidate.timings),
	}
	for _, p := range slices.SortedFunc(maps.Keys(baseline.timings), problem.compare) {
		if after, shared := candidate.timings[p]; shared {
			c.Unshared -= 2
			c.add(p, baseline.timings[p], after)
		}
	}
	if len(c.Rows) == 0 {
		return c, fmt.Errorf("%s and %s have no problem in common (%d with the same name differ in their hashes)",
			baseline.Label, candidate.Label, len(c.Changed))
	}
	c.Score = score("", c.Rows)
	c.Verified = c.Verified && c.Geomean > 0
	for rest := c.Rows; len(rest) > 0; rest = rest[c.Levels[len(c.Levels)-1].Problems:] {
		level := rest[0].Level
		c.Levels = append(c.Levels, score(level, slices.DeleteFunc(slices.Clone(rest), func(r Row) bool { return r.Level != level })))
	}
	return c, nil
}

func (c *Comparison) add(p problem, before, after *timing) {
	row := Row{Level: p.level, Problem: p.name}
	if before != nil {
		row.BaselineMS = before.Mean
	}
	if after != nil {
		row.CandidateMS = after.Mean
	}
	if before != nil && after != nil {
		hashed := before.Hash != "" && after.Hash != ""
		if hashed && before.Hash != after.Hash {
			c.Changed = append(c.Changed, p.level+"/"+p.name)
			return
		}
		c.Verified, row.Speedup = c.Verified && hashed, before.Mean/after.Mean
		// A file holds three digits, and its rounding is no speed-up.
		if round(before.Mean) == after.Mean || before.Mean == round(after.Mean) {
			row.Speedup = 1
		}
	}
	c.Rows = append(c.Rows, row)
}

func score(level string, rows []Row) Score {
	above := func(p float64) float64 {
		var count float64
		for _, row := range rows {
			if row.Speedup > p {
				count++
			}
		}
		return count
	}
	all := float64(len(rows))
	s := Score{Level: level, Problems: len(rows), Fast0: above(0) / all, Fast1: above(1) / all, Fast2: above(2) / all}
	var logs float64
	for _, row := range rows {
		if row.Speedup > 0 {
			logs += math.Log(row.Speedup)
		}
	}
	if s.Fast0 > 0 {
		s.Geomean = math.Exp(logs / above(0))
	}
	return s
}
