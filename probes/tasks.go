package probes

import (
	"os"
	"os/exec"
	"strconv"

	"rocm-matrix/probes/internal/stack"
	"rocm-matrix/probes/internal/supervisor"
	"rocm-matrix/probes/internal/worker"
	"rocm-matrix/probes/protocol"
)

func (s *session) task(suite protocol.Suite) supervisor.Task {
	params := map[string]string{}
	for _, each := range protocol.Suites() {
		for _, setting := range each.Settings {
			key := each.Name + "." + setting.Name
			params[key] = s.request.Param(key)
		}
	}
	task := supervisor.Task{
		Job:      worker.Job{Suite: suite.Name, Backend: s.request.Backend, Params: params, Sites: s.sites},
		Advisory: suite.Advisory,
		Bytes:    suite.GiB << 30,
	}
	if suite.GiB > 0 {
		// A suite's figure is for the default GEMM; a larger one adds its three matrices, in FP32 at most.
		size, _ := strconv.ParseUint(params["gemm.size"], 10, 32)
		task.Bytes += 3 * 4 * size * size
	}
	return task
}

func (s *session) nativeTask(suite protocol.Suite) supervisor.Task {
	task := s.task(suite)
	task.Native = true
	task.Command = func() (*exec.Cmd, error) {
		env := s.env
		// Where there is no stack, the worker finds that too and reports it as its stage.
		if found, err := stack.Find(s.request.Backend, s.sites, env); err == nil {
			env = found.Environ(env)
		}
		return self(env)
	}
	return task
}

func (s *session) scriptTask(suite protocol.Suite) supervisor.Task {
	task := s.task(suite)
	// The other scripts give up the lease to import or compile more.
	task.Final = suite.Name == "torch" && suite.Name == s.suites[len(s.suites)-1].Name && len(s.request.Checks) == 0
	task.Command = func() (*exec.Cmd, error) { return s.python.Command(suite.Name, s.env) }
	return task
}

func (s *session) checkTask() supervisor.Task {
	task := s.task(protocol.Suite{Name: "check"})
	// Nothing is known of a user's command, so it gets all of the GPU's memory.
	task.Bytes = 1 << 60
	task.Job.Checks = s.request.Checks
	task.Command = func() (*exec.Cmd, error) { return self(s.env) }
	return task
}

func self(env []string) (*exec.Cmd, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, "worker")
	cmd.Env = env
	return cmd, nil
}
