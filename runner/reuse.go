package runner

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/verdict"
)

// key digests all that bears on a cell's result except its image, which is compared by ID.
func (s *sweep) key(cell matrix.Cell, gpu matrix.GPU) string {
	probe, _ := s.probe.digest() // layOut has seen to the error
	host := s.Host()
	which := ""
	if slices.Contains(s.options.GPUs, "each") {
		which = gpu.ID + gpu.UUID
	}
	key := digest([]any{
		cell.Env, cell.Devices, cell.Mounts, cell.Network, cell.MemoryBytes, cell.KeepEntrypoint, cell.Probe, cell.Strict,
		probe, s.version, host.ID, host.Kernel, host.Driver, s.launcher.host.Parameters, s.launcher.rootless,
		gpu.Model(), gpu.GFX, gpu.ComputeUnits, gpu.Firmware, which,
	})[:32]
	if cell.Repeat > 0 {
		key += fmt.Sprint(repeatMark, cell.Repeat)
	}
	return key
}

// repeatMark comes before a key's round. What precedes it is the same for all containers that do the same work.
const repeatMark = "/"

func digest(value any) string {
	text, _ := json.Marshal(value) // plain data always encodes
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// recall indexes the earlier results that this sweep may take, and returns the IDs of the reusable ones' images.
func (s *sweep) recall() (imageIDs []string) {
	s.resumed, s.recent = map[string][]matrix.Result{}, map[string]matrix.Result{}
	if run := s.options.Resume; run != nil {
		s.run.Started = run.Started
		for _, result := range run.Results {
			if s.stands(result) {
				s.resumed[result.Key] = append(s.resumed[result.Key], result)
			}
		}
	}
	if !s.options.Reuse {
		return nil
	}
	since := map[string][]matrix.Status{}
	for run := range s.store.Recent() {
		for _, result := range run.Results {
			if !s.stands(result) {
				continue
			}
			// A disturbed timing is worth taking again, and so is a verdict that the same work has since contradicted.
			work, _, _ := strings.Cut(result.Key, repeatMark)
			work += result.ImageID
			if !slices.Contains(since[work], result.Status) {
				since[work] = append(since[work], result.Status)
			}
			sound := len(since[work]) == 1 && !slices.Contains(result.Flags, matrix.Contended)
			if id := result.Key + result.ImageID; sound && s.recent[id].Status == "" {
				s.recent[id], imageIDs = result, append(imageIDs, result.ImageID)
			}
		}
	}
	return imageIDs
}

// stands reports whether an earlier result has a verdict that speaks for this sweep's GPUs.
// Equal GPUs speak for each other, but not for one that was asked for by --gpu.
func (s *sweep) stands(result matrix.Result) bool {
	return result.Status != matrix.Untested && (len(s.options.GPUs) == 0 || s.fleet.has(result.GPU))
}

func (s *sweep) reuse(t *task) (matrix.Result, bool) {
	old, found := s.recent[t.key+t.image.known()]
	if !found {
		return matrix.Result{}, false
	}
	result := s.adopt(t, old)
	result.Flags = slices.DeleteFunc(result.Flags, func(flag matrix.Flag) bool { return flag == matrix.SameImage })
	result.Flag(matrix.Reused)
	return result, true
}

func reused(result matrix.Result) bool { return slices.Contains(result.Flags, matrix.Reused) }

// adopt gives a task another's measurements, under its own name and expectations.
func (s *sweep) adopt(t *task, other matrix.Result) matrix.Result {
	gpu := matrix.GPU{ID: other.GPU, GFX: other.GFX}
	if i := slices.IndexFunc(s.Host().GPUs, func(g matrix.GPU) bool { return g.ID == other.GPU }); i >= 0 {
		gpu = s.Host().GPUs[i]
	}
	own, result := verdict.Pending(t.cell, gpu), s.stamp(t, gpu, other)
	result.Name, result.Variant, result.Image, result.Note, result.Trial = own.Name, own.Variant, own.Image, own.Note, own.Trial
	result.Expected, result.ExpectSet, result.Min = own.Expected, own.ExpectSet, own.Min
	result.ImageID = other.ImageID
	result.Flags = slices.DeleteFunc(slices.Clone(other.Flags), func(flag matrix.Flag) bool { return flag == matrix.Outlier })
	return result
}
