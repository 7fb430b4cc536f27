package shards

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocm-matrix/matrix"
)

func TestParse(t *testing.T) {
	const slurm = "SLURM_ARRAY_TASK_"
	for _, c := range []struct{ text, env, want string }{
		{"2/8", "", "2/8"},
		{"0/8", "", "from 1 to N"},
		{"9/8", "", "from 1 to N"},
		{"2", "", "from 1 to N"},
		{"auto", "", "no Slurm job array"},
		{"auto", slurm + "ID=0 " + slurm + "MIN=0 " + slurm + "COUNT=4", "1/4"},
		{"auto", slurm + "ID=30 " + slurm + "MIN=10 " + slurm + "STEP=10 " + slurm + "COUNT=4", "3/4"},
		{"auto", slurm + "ID=7 " + slurm + "MIN=1 " + slurm + "COUNT=2", "without gaps"},
		{"auto/8", slurm + "ID=7 " + slurm + "MIN=7 " + slurm + "COUNT=1", "7/8"},
		{"auto", "JOB_COMPLETION_INDEX=0", "give auto/N"},
		{"auto/3", "JOB_COMPLETION_INDEX=2", "3/3"},
		{"auto", "CI_NODE_INDEX=2 CI_NODE_TOTAL=5", "2/5"},
		{"auto", "CI_NODE_TOTAL=1", "1/1"},
	} {
		shard, err := Parse(c.text, func(name string) string {
			_, value, _ := strings.Cut(c.env+" ", name+"=")
			value, _, _ = strings.Cut(value, " ")
			return value
		})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%d/%d", shard.Index, shard.Count)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %s: got %q, want %q", c.text, c.env, got, c.want)
		}
	}
}

func TestShardsCoverThePlanAndKeepAnImageTogether(t *testing.T) {
	var cells []matrix.Cell
	for _, image := range strings.Fields("a a b c c a d") {
		cells = append(cells, matrix.Cell{Image: image})
	}
	for index, want := range map[int][]int{1: {0, 1, 5, 6}, 2: {2}, 3: {3, 4}} {
		if got := Select(cells, &matrix.Shard{Index: index, Count: 3}); !slices.Equal(got, want) {
			t.Errorf("shard %d has %v, want %v", index, got, want)
		}
	}
}

func TestOnlyShardsOfOneSweepHaveOneDigest(t *testing.T) {
	digest := func(change func(*matrix.Cell), only ...string) string {
		cell := matrix.Cell{Name: "a", Env: map[string]string{"HF_TOKEN": "first one"}}
		change(&cell)
		return Digest([]matrix.Cell{cell}, only)
	}
	plain := digest(func(*matrix.Cell) {})
	if digest(func(c *matrix.Cell) { c.Mounts, c.Env["HF_TOKEN"] = []string{"/build/7:/m"}, "another" }) != plain {
		t.Error("a machine's own path or secret makes another plan")
	}
	for what, other := range map[string]string{
		"size":     digest(func(c *matrix.Cell) { c.Probe.Params = map[string]string{"gemm.size": "64"} }),
		"variable": digest(func(c *matrix.Cell) { c.Env["HSA_ENABLE_SDMA"] = "0" }),
		"filter":   digest(func(*matrix.Cell) {}, "a"),
	} {
		if other == plain {
			t.Errorf("another %s makes the same plan", what)
		}
	}
}

func shard(index int, plan, pci string) *matrix.Run {
	return &matrix.Run{
		Shard:   &matrix.Shard{Index: index, Count: 3, Plan: plan},
		Hosts:   []matrix.Host{{ID: "node", GPUs: []matrix.GPU{{ID: "0", PCI: pci}}}},
		Results: []matrix.Result{{Host: "node", GPU: "0", Position: index}},
	}
}

func TestTwoJobsOnOneNodeKeepTheirOwnGPU(t *testing.T) {
	merged, err := Merge([]*matrix.Run{shard(3, "p", "b"), shard(1, "p", "a")})
	if err != nil || !slices.Equal(merged.MissingShards, []int{2}) {
		t.Fatal(merged, err)
	}
	if got := merged.GPUOf(merged.Results[0]).PCI + merged.GPUOf(merged.Results[1]).PCI; got != "ab" {
		t.Errorf("the results are on the cards %s", got)
	}
}

func TestMergeRefusesWhatDoesNotBelongTogether(t *testing.T) {
	for want, other := range map[string]*matrix.Run{"given twice": shard(1, "p", ""), "different plans": shard(2, "q", ""), "some are not": {}} {
		if _, err := Merge([]*matrix.Run{shard(1, "p", ""), other}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMergeRefusesOneRunTwice(t *testing.T) {
	if _, err := Merge([]*matrix.Run{{ID: "a"}, {ID: "b"}, {ID: "a"}}); err == nil || !strings.Contains(err.Error(), "a is given twice") {
		t.Errorf("got %v", err)
	}
}

func TestIncompleteMergesJoinOnlyAcrossGPUs(t *testing.T) {
	partial := func(gpu string, missing ...int) *matrix.Run {
		return &matrix.Run{
			Hosts:   []matrix.Host{{ID: "node", GPUs: []matrix.GPU{{ID: "0", Name: gpu}}}},
			Results: []matrix.Result{{Name: "a", Host: "node", GPU: "0"}}, MissingShards: missing,
		}
	}
	if _, err := Merge([]*matrix.Run{partial("one", 3), partial("one", 2, 4)}); err == nil || !strings.Contains(err.Error(), "own files") {
		t.Errorf("on one GPU: %v", err)
	}
	for _, other := range []*matrix.Run{partial("another", 3), partial("one")} {
		if run, err := Merge([]*matrix.Run{partial("one", 3), other}); err != nil || !slices.Equal(run.MissingShards, []int{3}) {
			t.Errorf("beside %+v: %+v, %v", other, run, err)
		}
	}
}
