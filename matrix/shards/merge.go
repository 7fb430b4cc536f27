package shards

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"rocm-matrix/matrix"
)

// Merge joins runs into one, in plan order, which names the shards that are
// missing. Runs that are no shards, such as those of different GPUs, join too.
func Merge(runs []*matrix.Run) (*matrix.Run, error) {
	missing, err := absent(runs)
	if err != nil {
		return nil, err
	}
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b *matrix.Run) int { return indexOf(a) - indexOf(b) })
	merged := &matrix.Run{Schema: matrix.Schema, Started: runs[0].Started, Version: runs[0].Version}
	for _, run := range runs {
		if run.Started.Before(merged.Started) {
			merged.Started = run.Started
		}
		merged.Simulated = merged.Simulated || run.Simulated
		missing = append(missing, run.MissingShards...)
		merged.Seconds = max(merged.Seconds, run.Seconds)
		for _, claim := range run.Claims {
			if !slices.Contains(merged.Claims, claim) {
				merged.Claims = append(merged.Claims, claim)
			}
		}
		hosts := map[string]string{}
		for _, host := range run.Hosts {
			hosts[host.ID] = addHost(merged, host)
		}
		for _, result := range run.Results {
			result.Host = cmp.Or(hosts[result.Host], result.Host)
			merged.Results = append(merged.Results, result)
		}
	}
	Order(merged.Results)
	slices.Sort(missing)
	merged.MissingShards = slices.Compact(missing)
	merged.Tally()
	return merged, nil
}

// Order sorts results as a saved run has them: in plan order, and then the trials of fixes.
func Order(results []matrix.Result) {
	rank := func(result matrix.Result) int {
		const afterAnyPlan = 1 << 30
		if result.Trial != nil {
			return afterAnyPlan + result.Position
		}
		return result.Position
	}
	slices.SortStableFunc(results, func(a, b matrix.Result) int { return rank(a) - rank(b) })
}

func indexOf(run *matrix.Run) int {
	if run.Shard == nil {
		return 0
	}
	return run.Shard.Index
}

// addHost returns a host's ID in the merged run. Two jobs on one machine can see
// different GPUs under the same numbers, so unequal records get IDs of their own.
func addHost(merged *matrix.Run, host matrix.Host) string {
	name := host.ID
	for n := 2; ; n++ {
		i := slices.IndexFunc(merged.Hosts, func(other matrix.Host) bool { return other.ID == host.ID })
		if i < 0 {
			merged.Hosts = append(merged.Hosts, host)
		}
		if i < 0 || reflect.DeepEqual(merged.Hosts[i], host) {
			return host.ID
		}
		host.ID = fmt.Sprintf("%s#%d", name, n)
	}
}

func absent(runs []*matrix.Run) ([]int, error) {
	const mostShards = 1 << 20
	if len(runs) == 0 {
		return nil, errors.New("there is no run to merge")
	}
	first := runs[0].Shard
	seen := map[int]bool{}
	for i, run := range runs {
		switch shard := run.Shard; {
		case (shard == nil) != (first == nil):
			return nil, errors.New("some of these runs are shards and some are not; merge the shards first, all of a plan in one call")
		case shard == nil && run.ID != "" && slices.ContainsFunc(runs[:i], func(other *matrix.Run) bool { return reflect.DeepEqual(other, run) }):
			return nil, fmt.Errorf("the run %s is given twice", run.ID)
		case shard == nil && slices.ContainsFunc(runs[:i], func(other *matrix.Run) bool { return bothPartial(other, run) }):
			return nil, errors.New("two of these runs are merges that lack shards; merge the shards' own files, all of a plan in one call")
		case shard == nil:
		case shard.Count > mostShards || shard.Index < 1 || shard.Index > shard.Count:
			return nil, fmt.Errorf("a run claims to be shard %d of %d", shard.Index, shard.Count)
		case shard.Count != first.Count || shard.Plan != first.Plan:
			return nil, fmt.Errorf("shards %d/%d and %d/%d are of different plans; their images, settings or --only differ, as when a glob matches differently on two machines",
				first.Index, first.Count, shard.Index, shard.Count)
		case seen[shard.Index]:
			return nil, fmt.Errorf("shard %d/%d is given twice", shard.Index, shard.Count)
		default:
			seen[shard.Index] = true
		}
	}
	var missing []int
	for index := 1; first != nil && index <= first.Count; index++ {
		if !seen[index] {
			missing = append(missing, index)
		}
	}
	return missing, nil
}

// bothPartial reports whether two incomplete merges share a model of GPU. A merge does not
// record its shards, so joining them would repeat cells and call shards missing that the other has.
func bothPartial(a, b *matrix.Run) bool {
	if len(a.MissingShards) == 0 || len(b.MissingShards) == 0 {
		return false
	}
	models := map[string]bool{}
	for _, result := range a.Results {
		models[a.GPUOf(result).Model()] = true
	}
	return slices.ContainsFunc(b.Results, func(result matrix.Result) bool { return models[b.GPUOf(result).Model()] })
}
