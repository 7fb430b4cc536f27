package board

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rocm-matrix/matrix"
)

func labels(b *Board) []string {
	var texts []string
	for _, row := range b.Rows {
		texts = append(texts, row.head.Label+"|"+row.Label)
	}
	return texts
}

// The board keeps its order and counts up to date one event at a time. Loading the same results afresh must agree.
func TestEventsAgreeWithLoad(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var run matrix.Run
		for i := range rapid.IntRange(1, 20).Draw(t, "cells") {
			run.Results = append(run.Results, matrix.Result{Name: fmt.Sprint("n", i*7%10), Variant: fmt.Sprint("v", i/10)})
		}
		view := View{
			Order:   rapid.SampledFrom([]Order{ByPlan, ByName, ByStatus, ByMeasure}).Draw(t, "order"),
			Status:  rapid.SampledFrom([]matrix.Status{"", matrix.Pass, matrix.Fail}).Draw(t, "status"),
			Reverse: rapid.Bool().Draw(t, "reverse"),
		}
		var live Board
		live.Load(run)
		live.SetView(view)
		for step := range 30 {
			index := rapid.IntRange(0, len(live.Cells)-1).Draw(t, "index")
			result := live.Cells[index].Result
			if result.Trial == nil && rapid.IntRange(0, 4).Draw(t, "trial") == 0 {
				trial := matrix.Result{Name: result.Name, Variant: fmt.Sprint("fix", step%3), Trial: &matrix.Trial{Of: result.Variant}}
				live.Apply(matrix.Added{Index: len(live.Cells), Result: trial})
			} else {
				result.Status = rapid.SampledFrom(matrix.Statuses()).Draw(t, "verdict")
				name := rapid.SampledFrom([]string{"gemm", "torch.gemm"}).Draw(t, "metric")
				result.Metrics = []matrix.Metric{{Name: name, Value: float64(rapid.IntRange(1, 5).Draw(t, "value"))}}
				live.Apply(matrix.Decided{Index: index, Result: result})
			}

			var fresh Board
			fresh.Load(*live.Run())
			fresh.SetView(view)
			maps.DeleteFunc(live.Counts, func(_ matrix.Status, n int) bool { return n == 0 })
			if !slices.Equal(labels(&live), labels(&fresh)) || !maps.Equal(live.Counts, fresh.Counts) {
				t.Fatalf("after events: %v %v\nafter Load:   %v %v", labels(&live), live.Counts, labels(&fresh), fresh.Counts)
			}
		}
	})
}

func TestNoResultHidesAnother(t *testing.T) {
	twin := matrix.Result{Name: "a", Variant: "default"}
	repeat := twin
	repeat.Repeat = 2
	var b Board
	b.Load(matrix.Run{Results: []matrix.Result{twin, twin, repeat}})
	if got, want := labels(&b), []string{"a|a", "a|a", "a #2|a #2"}; !slices.Equal(got, want) {
		t.Errorf("rows %q, want %q", got, want)
	}
}

func TestHistoryFindsTheVerdictBefore(t *testing.T) {
	at := func(hour int, status matrix.Status) matrix.Result {
		return matrix.Result{Name: "a", MeasuredAt: time.Unix(int64(hour)*3600, 0), Verdict: matrix.Verdict{Status: status}}
	}
	var h History
	for _, result := range []matrix.Result{at(2, matrix.Fail), at(4, matrix.Pass), at(4, matrix.Pass), at(3, matrix.Untested), at(1, matrix.NoPy312)} {
		h.Learn(&matrix.Run{Results: []matrix.Result{result}})
	}
	for hour, want := range map[int]matrix.Status{5: matrix.Pass, 4: matrix.Fail, 0: ""} {
		if got, _ := h.Before(&Cell{Result: at(hour, matrix.Pass)}); got.Status != want {
			t.Errorf("before hour %d: %q, want %q", hour, got.Status, want)
		}
	}
}

func TestUnlikeUnitsAreNotRankedTogether(t *testing.T) {
	took := func(name string, value float64, unit string) matrix.Result {
		metric := matrix.Metric{Name: "check.c.lat", Value: value, Unit: unit, Better: "lower"}
		return matrix.Result{Name: name, Verdict: matrix.Verdict{Status: matrix.Pass}, Metrics: []matrix.Metric{metric}}
	}
	var b Board
	b.Load(matrix.Run{Results: []matrix.Result{took("a", 500, "ms"), took("b", 2, "s")}})
	if reading, ok := b.Reading(b.Cells[0]); !ok || !reading.Best || len(b.Measures) != 2 {
		t.Errorf("500 ms reads %+v among %d measures", reading, len(b.Measures))
	}
	if reading, ok := b.Reading(b.Cells[1]); ok {
		t.Errorf("2 s reads %+v in the column of ms", reading)
	}
}
