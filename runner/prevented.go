package runner

import (
	"context"
	"errors"
	"time"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/shards"
	"rocm-matrix/matrix/verdict"
)

// prevented is a reason, outside the image, why a cell has no verdict.
type prevented struct{ matrix.Verdict }

func (p *prevented) Error() string { return p.Evidence }

// untested returns a reason. With no fix given, the cause's usual one applies.
func untested(cause matrix.Cause, evidence, fix string) *prevented {
	return &prevented{matrix.Verdict{Status: matrix.Untested, Cause: cause, Evidence: evidence, Fix: fix}}
}

func cancelled() *prevented {
	return untested(matrix.Cancelled, "cancelled before it had a verdict", "")
}

// whyStopped returns the verdict on a cell whose context has ended.
func whyStopped(ctx context.Context) *matrix.Verdict {
	known := cancelled()
	errors.As(context.Cause(ctx), &known)
	return &known.Verdict
}

// Prevented returns the run of a plan for which Open failed or was cancelled: every cell is UNTESTED.
func Prevented(plan matrix.Plan, options SweepOptions, failure error) *matrix.Run {
	now := time.Now().UTC().Truncate(time.Second)
	run := &matrix.Run{Schema: matrix.Schema, Started: now, Claims: plan.Claims, Only: options.Only, Shard: options.shardOf(plan.Cells)}
	positions, err := options.chooseCells(plan.Cells, OpenStore())
	if err != nil {
		positions = shards.Select(plan.Cells, options.Shard) // the failure to open is told first
	}
	why := verdict.Observed{Prevented: &untested(matrix.EngineError, failure.Error(), "").Verdict}
	if errors.Is(failure, context.Canceled) {
		why.Prevented = &cancelled().Verdict
	}
	for _, position := range positions {
		result := verdict.Classify(plan.Cells[position], matrix.GPU{}, why)
		result.MeasuredAt, result.Position = now, position
		run.Results = append(run.Results, result)
	}
	run.Tally()
	return run
}

// shardOf completes the shard with the plan that it is of.
func (o SweepOptions) shardOf(cells []matrix.Cell) *matrix.Shard {
	if o.Shard == nil {
		return nil
	}
	return &matrix.Shard{Index: o.Shard.Index, Count: o.Shard.Count, Plan: shards.Digest(cells, o.Only)}
}
