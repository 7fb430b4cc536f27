package verdict

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/probes/protocol"
)

// symptoms gives the cause of what the probe saw first-hand, and the deeper
// causes that a library's own words may put in its place.
var symptoms = map[protocol.Symptom]struct {
	cause  matrix.Cause
	deeper []matrix.Cause
}{
	protocol.NoInterpreter: {matrix.NoPython, nil},
	protocol.DeviceDenied:  {matrix.DevicePermission, nil},
	protocol.RootDenied:    {matrix.DevicePermission, nil},
	protocol.WrongBuild:    {matrix.WrongTorchBuild, nil},
	protocol.NoLibrary:     {matrix.MissingLibrary, []matrix.Cause{matrix.ABIMismatch, matrix.WrongPlatform}},
	protocol.NoDevice:      {matrix.NoGPUVisible, []matrix.Cause{matrix.DeviceMissing, matrix.DevicePermission, matrix.UnknownTarget}},
	protocol.CompilerDied:  {matrix.UnknownTarget, []matrix.Cause{matrix.OutOfMemory, matrix.DiskFull, matrix.ABIMismatch}},
	protocol.TimedOut:      {matrix.Timeout, gpuFailures},
	protocol.WrongResult:   {matrix.WrongResult, gpuFailures},
}

// gpuFailures can leave a program waiting for ever, or its output unwritten.
var gpuFailures = []matrix.Cause{
	matrix.MissingKernels, matrix.IllegalInstruction, matrix.MemoryFault, matrix.GPUHang, matrix.OutOfMemory,
}

// notFromStages are the causes that a stage's output cannot establish: the image
// was pulled and started, the runner knows of a cancellation, and only discovery says that Python is missing.
var notFromStages = []matrix.Cause{matrix.ImageNotFound, matrix.RegistryDenied, matrix.EngineError, matrix.Cancelled, matrix.NoPython, matrix.Unknown}

// commandFailed reads the probe's wording, which TestAFailedCommandIsDiagnosedHoweverItEnds holds.
var commandFailed = regexp.MustCompile(`exited with|was killed|cannot start`)

var signalFixes = map[string]string{
	"SIGILL": fixCPU,
	"SIGBUS": "A library in the image may be cut short, which matrix inspect shows; or /dev/shm or the disk is full.",
}

const sigkill = 128 + 9

// killedOutright also matches a check whose shell outlived the program and passed its status on.
var killedOutright = regexp.MustCompile(`SIGKILL|exited with status 137$`)

func (j judge) stage(stage protocol.Stage) judged {
	if stage.Outcome == protocol.OK && strings.HasPrefix(stage.Name, "check.") && j.fellBack(stage) {
		stage.Outcome, stage.Symptom, stage.Error = protocol.Failed, protocol.CheckFailed, "it ran without the GPU"
	}
	if !slices.Contains([]protocol.Outcome{protocol.OK, protocol.Skipped, protocol.Unsupported}, stage.Outcome) {
		stage.Outcome = protocol.Failed
		safe := stage
		safe.Error, safe.Output = j.mask.Replace(stage.Error), j.mask.Replace(stage.Output)
		return judged{safe, discreet(j.blame, stage, safe)}
	}
	return judged{Stage: stage}
}

// fellBack reports whether a check that succeeded said that it found no GPU. Its numbers are then the CPU's.
func (j judge) fellBack(stage protocol.Stage) bool {
	log := reading{text: stage.Output, succeeded: true, nvidia: j.image.nvidia()}
	log.admits = func(cause matrix.Cause) bool { return cause == matrix.NoGPUVisible }
	_, found := log.find()
	return found
}

func (j judge) blame(stage protocol.Stage) matrix.Verdict {
	verdict := j.image.verdict(j.diagnose(stage))
	switch verdict.Status {
	case matrix.InvalidFunc:
		verdict.Evidence = join("; ", verdict.Evidence, j.image.lack(verdict.Cause))
	case matrix.NoPy312:
		if python, ok := j.image.otherPython(); ok && !strings.Contains(verdict.Evidence, python.Path) {
			verdict.Evidence += fmt.Sprintf("; %s has torch %s", python.Path, python.Torch)
		}
	}
	if verdict.Cause == matrix.DiskFull {
		verdict.Fix = "Free space where the container writes: podman's store (podman system df), a mounted folder, or the host's /dev/shm."
	}
	if stage.Symptom == protocol.DeviceDenied {
		verdict.Status = matrix.Fail
		verdict.Fix = "The host's devices are in order, but the image's user may not open them. Build the image with USER root, or add its user to the groups that own /dev/kfd and /dev/dri."
	}
	return verdict
}

// diagnose finds why a stage failed.
func (j judge) diagnose(stage protocol.Stage) finding {
	if j.obs.OOMKilled && stage.Symptom != protocol.TimedOut && (stage.ExitCode == sigkill || killedOutright.MatchString(stage.Signal+" "+stage.Error)) {
		return finding{cause: matrix.OutOfMemory, evidence: stage.Name + " was killed at the container's memory limit", fix: fixHostMemory}
	}
	log := reading{text: stage.Output + "\n" + stage.Error, nvidia: j.image.nvidia()}
	if known, ok := symptoms[stage.Symptom]; ok {
		log.admits = func(cause matrix.Cause) bool { return slices.Contains(known.deeper, cause) }
		if deeper, ok := log.find(); ok && deeper.rank >= root {
			return deeper
		}
		evidence := headline(stage.Error)
		if evidence == "" || stage.Symptom == protocol.TimedOut {
			evidence = stage.Name + ": " + cmp.Or(evidence, string(stage.Symptom))
		}
		found := finding{cause: known.cause, evidence: evidence}
		if stage.Symptom == protocol.NoLibrary {
			found.fix = "Use an image that has {stack}. If it is in an unusual place, add that folder to LD_LIBRARY_PATH, or set shell: login."
		}
		return found
	}
	if stage.Symptom == protocol.CheckFailed && !commandFailed.MatchString(stage.Error) {
		// The command exited 0, and the error only quotes the user's pattern.
		log.text, log.succeeded = stage.Output, true
	}
	log.admits = j.possible
	found, recognised := log.find()
	switch signal := cmp.Or(stage.Signal, signalName(stage.ExitCode)); {
	case recognised && (found.rank > aftermath || signal == ""):
		return found
	case signal != "":
		death := finding{cause: matrix.Crash, evidence: join(": ", stage.Name+" was killed by "+signal, complaint(stage.Output))}
		death.fix = signalFixes[signal]
		return death
	case stage.Symptom == protocol.CheckFailed:
		return finding{cause: matrix.CheckFailed, evidence: cmp.Or(join(": ", headline(stage.Error), complaint(stage.Output)), stage.Name+" failed")}
	case stage.ExitCode != 0:
		return finding{cause: matrix.Unknown, evidence: cmp.Or(lastWords(stage.Output), headline(stage.Error), fmt.Sprintf("%s exited with status %d", stage.Name, stage.ExitCode))}
	}
	return finding{cause: matrix.Unknown, evidence: cmp.Or(headline(stage.Error), lastWords(stage.Output), stage.Name+" failed without a word")}
}

// possible reports whether a stage's output can establish a cause. Once the GPU
// has been opened in this container, a complaint about a device is about another one.
func (j judge) possible(cause matrix.Cause) bool {
	if cause == matrix.DeviceMissing || cause == matrix.DevicePermission {
		return !slices.ContainsFunc(j.obs.Report.Stages, func(s protocol.Stage) bool {
			return s.Outcome == protocol.OK && !s.Advisory && (s.Name == "device" || s.Verified)
		})
	}
	return !slices.Contains(notFromStages, cause)
}

// interrupted returns the failure of a probe that started and never finished, as a stage.
func (j judge) interrupted() protocol.Stage {
	stage := protocol.Stage{Name: "probe"}
	if running := j.obs.Report.Running; running != nil {
		stage = protocol.Stage{Name: running.Name, Native: running.Native, Advisory: running.Advisory && j.checksEnded()}
	}
	stage.Outcome, stage.ExitCode, stage.Output = protocol.Failed, j.obs.ExitCode, j.obs.Output
	stage.Error = fmt.Sprintf("the container ended with status %d before the probe had finished", j.obs.ExitCode)
	switch {
	case j.obs.TimedOut:
		stage.Symptom, stage.Error = protocol.TimedOut, "timed out"
	case j.obs.OOMKilled:
		stage.ExitCode = sigkill
	}
	return stage
}

// checksEnded reports whether all of the user's checks ran. If an advisory
// stage took the container down before one did, the cell cannot pass.
func (j judge) checksEnded() bool {
	for _, check := range j.cell.Probe.Checks {
		if !slices.ContainsFunc(j.obs.Report.Stages, func(s protocol.Stage) bool { return s.Name == "check."+check.Name }) {
			return false
		}
	}
	return true
}
