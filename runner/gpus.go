package runner

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"rocm-matrix/matrix"
)

// allowedGPUs returns the GPUs that a scheduler left to this job, by the
// variables that the vendor's runtime would obey.
func (l launcher) allowedGPUs() []matrix.GPU {
	gpus := l.host.GPUs
	if l.remote {
		return gpus // the variables speak of this machine
	}
	if l.host.NVIDIA() {
		gpus, _ = visible(gpus, "CUDA_VISIBLE_DEVICES")
		return gpus
	}
	// ROCr applies its variable, then HIP the first of its own to what is left. Unless told the GPUs'
	// vendor, Slurm sets several to the same list, which is meant once. Where its cgroup denies the other
	// GPUs it counts from 0 among the job's, and so does the host's snapshot.
	gpus, _ = visible(gpus, "ROCR_VISIBLE_DEVICES")
	for _, name := range []string{"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"} {
		if list := os.Getenv(name); list != "" && list == os.Getenv("ROCR_VISIBLE_DEVICES") {
			break
		}
		if some, set := visible(gpus, name); set {
			return some
		}
	}
	return gpus
}

// allHidden returns the problem of a host that has GPUs, of which this job may use none.
func (l launcher) allHidden() []matrix.Problem {
	if len(l.host.GPUs) == 0 || len(l.allowedGPUs()) > 0 {
		return nil
	}
	return []matrix.Problem{{
		Cause: matrix.DeviceMissing, Message: "A *_VISIBLE_DEVICES variable in matrix's own environment hides every GPU.",
		Fix: "Unset it, or ask the scheduler for a GPU.",
	}}
}

// visible applies a list of UUIDs, or of places in gpus.
func visible(gpus []matrix.GPU, variable string) (some []matrix.GPU, set bool) {
	list, set := os.LookupEnv(variable)
	if !set {
		return gpus, false
	}
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		i, err := strconv.Atoi(entry)
		if err != nil {
			i = slices.IndexFunc(gpus, func(gpu matrix.GPU) bool { return names(gpu, entry) })
		}
		if i < 0 || i >= len(gpus) || slices.ContainsFunc(some, func(gpu matrix.GPU) bool { return gpu.ID == gpus[i].ID }) {
			break // as the runtimes do
		}
		some = append(some, gpus[i])
	}
	return some, true
}

func names(gpu matrix.GPU, entry string) bool {
	const shortestUUID = len("GPU-") + 1
	return entry == gpu.ID || len(entry) >= shortestUUID && strings.HasPrefix(strings.ToLower(gpu.UUID), strings.ToLower(entry))
}

// chooseGPUs returns the columns of a sweep. Each is a set of equal GPUs that
// share its cells; under "each", every GPU is a column.
func (l launcher) chooseGPUs(wanted []string) ([][]matrix.GPU, error) {
	allowed := l.allowedGPUs()
	each := slices.Contains(wanted, "each")
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return word == "each" || word == "all" })
	picks := func(gpu matrix.GPU, word string) bool {
		return names(gpu, word) || word == gpu.GFX || word == gpu.PCI
	}
	for _, word := range wanted {
		if !slices.ContainsFunc(allowed, func(gpu matrix.GPU) bool { return picks(gpu, word) }) {
			hidden := ""
			if n := len(l.host.GPUs) - len(allowed); n > 0 {
				hidden = fmt.Sprintf("; *_VISIBLE_DEVICES hides %d more", n)
			}
			return nil, fmt.Errorf("--gpu %s: no such GPU; %s%s", word, listGPUs(allowed), hidden)
		}
	}
	var columns [][]matrix.GPU
	for _, gpu := range allowed {
		if len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return picks(gpu, word) }) {
			continue
		}
		if i := slices.IndexFunc(columns, func(c []matrix.GPU) bool { return equalGPUs(c[0], gpu) }); i >= 0 && !each {
			columns[i] = append(columns[i], gpu)
		} else {
			columns = append(columns, []matrix.GPU{gpu})
		}
	}
	if len(columns) == 0 {
		// The host check decides whether cells run: they may name devices that the host's topology does not show.
		columns = [][]matrix.GPU{{{}}}
	}
	return columns, nil
}

func equalGPUs(a, b matrix.GPU) bool {
	return a.Model() == b.Model() && a.GFX == b.GFX && a.ComputeUnits == b.ComputeUnits
}

func listGPUs(gpus []matrix.GPU) string {
	if len(gpus) == 0 {
		return "none is visible"
	}
	var each []string
	for _, gpu := range gpus {
		each = append(each, fmt.Sprintf("GPU %s (%s, %s)", gpu.ID, gpu.Name, gpu.GFX))
	}
	return "this host has " + strings.Join(each, ", ")
}
