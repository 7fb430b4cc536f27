package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/probes/protocol"
)

// judge holds the evidence on one cell.
type judge struct {
	cell  matrix.Cell
	gpu   matrix.GPU
	obs   Observed
	image situation
	mask  *strings.Replacer
}

// judged is a stage with the verdict that it would give, which is empty unless it failed.
type judged struct {
	protocol.Stage
	verdict matrix.Verdict
}

// stages judges each stage, including one that the container died in.
func (j judge) stages() []judged {
	var stages []judged
	for _, stage := range j.obs.Report.Stages {
		stages = append(stages, j.stage(stage))
	}
	if j.obs.Report.Started && !j.obs.Report.Done && j.obs.Prevented == nil && j.obs.EngineError == "" {
		stages = append(stages, j.stage(j.interrupted()))
	}
	return stages
}

// decide returns the cell's verdict, and the status of its Go stages alone.
func (j judge) decide(stages []judged) (verdict matrix.Verdict, native matrix.Status) {
	deciding := slices.DeleteFunc(slices.Clone(stages), func(s judged) bool { return s.Advisory && !j.cell.Strict })
	natives := slices.DeleteFunc(slices.Clone(deciding), func(s judged) bool { return !s.Native })
	if verdict, stopped := j.stopped(); stopped {
		if len(natives) > 0 {
			native = verdict.Status
		}
		return verdict, native
	}
	verdict = worst(deciding)
	if verdict.Status == "" && j.onlyAdvisory() {
		verdict = best(stages)
	}
	if verdict.Status == "" {
		verdict = unverified(deciding)
	}
	alone := worst(natives)
	if verdict.Status == matrix.NoPy312 {
		verdict.Fix = join(" ", verdict.Fix, j.nativeFailure(alone))
	}
	return verdict, alone.Status
}

// nativeFailure tells what would still be wrong once the image had its Python.
func (j judge) nativeFailure(native matrix.Verdict) string {
	_, other := j.image.otherPython()
	if native.Cause == "" || other && native.Cause == matrix.MissingLibrary { // that one's torch may bring the libraries
		return ""
	}
	return fmt.Sprintf("The native stages are %s too, with %s. %s", native.Status, native.Cause, native.Fix)
}

// onlyAdvisory reports whether the cell asked for no suite that decides. It
// could then never pass, however well the image did all that it was asked.
func (j judge) onlyAdvisory() bool {
	return !slices.ContainsFunc(protocol.Suites(), func(suite protocol.Suite) bool {
		return !suite.Advisory && slices.Contains(j.cell.Probe.Suites, suite.Name) && (suite.Native || j.cell.Probe.Python != "none")
	})
}

// stopped returns the verdict on a cell whose stages say nothing about the image on this GPU.
func (j judge) stopped() (matrix.Verdict, bool) {
	device := j.obs.Report.Device
	switch {
	case j.obs.Prevented != nil:
		known := *j.obs.Prevented
		known.Cause = cmp.Or(known.Cause, matrix.EngineError)
		known.Status = cmp.Or(known.Status, matrix.Untested)
		known.Evidence = cmp.Or(known.Evidence, string(known.Cause))
		known.Fix = cmp.Or(known.Fix, causes[known.Cause].fix)
		return known, true
	case j.obs.EngineError != "":
		return discreet(j.engineFailure, j.obs.EngineError, j.mask.Replace(j.obs.EngineError)), true
	case !j.obs.Report.Started:
		return discreet(j.startFailure, j.obs.Output, j.mask.Replace(j.obs.Output)), true
	case device != nil && !sameCard(device.PCI, j.gpu.PCI):
		return matrix.Verdict{
			Status: matrix.Untested, Cause: matrix.DeviceMissing,
			Evidence: fmt.Sprintf("the probe opened the GPU at %s, not the one at %s that it was given", device.PCI, j.gpu.PCI),
			Fix:      "Remove ROCR_, HIP_ and CUDA_VISIBLE_DEVICES from the cell's env, pass every render node, and choose the GPU with --gpu.",
		}, true
	}
	return matrix.Verdict{}, false
}

// sameCard compares PCI addresses without their function, by which partitions
// differ, and by value, since domains come in four digits or eight. An unknown address agrees with any.
func sameCard(a, b string) bool {
	parse := func(address string) (card [3]uint, ok bool) {
		_, err := fmt.Sscanf(address, "%x:%x:%x", &card[0], &card[1], &card[2])
		return card, err == nil
	}
	first, knownFirst := parse(a)
	second, knownSecond := parse(b)
	return !knownFirst || !knownSecond || first == second
}

// precedence orders the statuses of failed stages: the first that occurs is the cell's.
var precedence = []matrix.Status{matrix.Untested, matrix.NoPy312, matrix.InvalidFunc, matrix.Fail}

// despiteFullDisk are the causes that a full disk cannot bring about, so they stand beside one.
var despiteFullDisk = []matrix.Cause{
	matrix.NoPython, matrix.MissingKernels, matrix.MissingBLASKernels, matrix.IllegalInstruction,
	matrix.NoTorch, matrix.WrongTorchBuild, matrix.ABIMismatch, matrix.WrongResult, matrix.MemoryFault, matrix.GPUHang,
}

// worst returns the verdict of some stages. It is empty if none failed and none verified anything.
func worst(stages []judged) matrix.Verdict {
	if slices.ContainsFunc(stages, func(s judged) bool { return slices.Contains(despiteFullDisk, s.verdict.Cause) }) {
		stages = slices.DeleteFunc(slices.Clone(stages), func(s judged) bool { return s.verdict.Cause == matrix.DiskFull })
	}
	for _, status := range precedence {
		if i := slices.IndexFunc(stages, func(s judged) bool { return s.verdict.Status == status }); i >= 0 {
			return rootOf(stages[i], stages[i+1:])
		}
	}
	if slices.ContainsFunc(stages, judged.verified) {
		return matrix.Verdict{Status: matrix.Pass}
	}
	return matrix.Verdict{}
}

// best returns the verdict of advisory stages: their failures count only if none verified anything.
func best(stages []judged) matrix.Verdict {
	if slices.ContainsFunc(stages, judged.verified) {
		return matrix.Verdict{Status: matrix.Pass}
	}
	return worst(stages)
}

func (s judged) verified() bool { return s.Outcome == protocol.OK && s.Verified }

// rootOf returns the first failure's verdict, unless a later one explains it:
// a CPU or CUDA wheel is why the image has no GPU libraries.
func rootOf(first judged, later []judged) matrix.Verdict {
	if first.Symptom == protocol.NoLibrary && first.verdict.Cause == matrix.MissingLibrary {
		if i := slices.IndexFunc(later, func(s judged) bool { return s.verdict.Cause == matrix.WrongTorchBuild }); i >= 0 {
			return later[i].verdict
		}
	}
	return first.verdict
}

func unverified(stages []judged) matrix.Verdict {
	evidence := "no stage that decides the status verified a computation on the GPU"
	if i := slices.IndexFunc(stages, func(s judged) bool { return s.Outcome != protocol.OK }); i >= 0 {
		evidence += fmt.Sprintf(" (%s: %s)", stages[i].Name, cmp.Or(cleanLine(stages[i].Note), string(stages[i].Outcome)))
	}
	return matrix.Verdict{
		Status: matrix.Fail, Cause: matrix.Unknown, Evidence: evidence,
		Fix: "Add the gemm or torch suite to the cell.",
	}
}
