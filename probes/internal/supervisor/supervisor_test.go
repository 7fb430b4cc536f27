package supervisor

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rocm-matrix/probes/internal/worker"
	"rocm-matrix/probes/protocol"
)

// verbs let a shell script be a worker.
const verbs = `
begin() { echo '{"kind":"begin","seconds":'${2:-0}',"stage":{"name":"'$1'"}}' >&3; }
end() { echo '{"kind":"end","stage":{"name":"'$1'","outcome":"ok"}}' >&3; read blank <&4; read grant <&4; }
ended() { case $MATRIX_JOB in *'"'$1'"'*) ;; *) false ;; esac; }
`

func stagesOf(t *testing.T, timeout time.Duration, scripts ...string) []protocol.Stage {
	t.Helper()
	// A slow listener lets a worker run ahead, if it can.
	s := New(Alone(func(m protocol.Message) {
		if m.Kind == protocol.Begin {
			time.Sleep(50 * time.Millisecond)
		}
	}), timeout)
	for _, script := range scripts {
		s.Run(t.Context(), Task{Job: worker.Job{Suite: "suite"}, Command: func() (*exec.Cmd, error) {
			return exec.Command("sh", "-c", verbs+script), nil
		}})
	}
	return s.Report().Stages
}

func outcomes(stages []protocol.Stage) string {
	var words []string
	for _, stage := range stages {
		words = append(words, strings.TrimSpace(stage.Name+" "+string(stage.Outcome)+" "+stage.Signal+string(stage.Symptom)))
	}
	return strings.Join(words, "; ")
}

func TestACrashKeepsItsOwnOutputAndCostsOnlyItsStage(t *testing.T) {
	stages := stagesOf(t, time.Minute, `
		ended a || { begin a; echo harmless; end a; begin b; printf 'the cause' >&2; kill -ABRT $$; }
		begin c; end c`)
	if got := outcomes(stages); got != "a ok; b failed SIGABRT; c ok" || stages[1].Output != "the cause" || stages[1].ExitCode != 134 {
		t.Errorf("%s: %+v", got, stages)
	}
}

func TestEndings(t *testing.T) {
	for script, want := range map[string]string{
		`ended a || { begin a; exit 0; }`:                        "a failed",
		`begin a; end a; exit 3`:                                 "a ok; suite failed",
		`begin device; kill -SEGV $$`:                            "device failed SIGSEGV",
		`ended a || { begin a 0.1; sleep 100; }; begin b; end b`: "a failed timed-out; b ok",
	} {
		if got := outcomes(stagesOf(t, time.Minute, script)); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestTheCellsTimeIsSharedByItsTasks(t *testing.T) {
	if got := outcomes(stagesOf(t, 2*time.Second, `begin a; sleep 100`, `begin b; end b`)); got != "a failed timed-out; suite skipped" {
		t.Error(got)
	}
}

func TestAFloodKeepsItsStartAndItsEnd(t *testing.T) {
	stage := stagesOf(t, time.Minute, `ended a || { begin a; echo first; yes | head -c 20000000; echo last; exit 1; }`)[0]
	if !strings.HasPrefix(stage.Output, "first\n") || !strings.HasSuffix(stage.Output, "last\n") || len(stage.Output) > headBytes+tailBytes+100 {
		t.Errorf("%d bytes: %.20q", len(stage.Output), stage.Output)
	}
}

func TestLongOutputIsCutBetweenWords(t *testing.T) {
	const word, count = "hf_0123456789_abcdefgh", 5000
	var logged []string
	s := New(Alone(func(m protocol.Message) {
		if m.Kind == protocol.Log {
			logged = append(logged, m.Text)
		}
	}), time.Minute)
	s.Run(t.Context(), Task{Job: worker.Job{Suite: "suite"}, Command: func() (*exec.Cmd, error) {
		script := fmt.Sprintf(`ended a || { begin a; yes %s | head -n %d | tr '\n' ,; exit 1; }`, word, count)
		return exec.Command("sh", "-c", verbs+script), nil
	}})
	if got := strings.Count(strings.Join(logged, "\n"), word); got != count || len(logged) < 2 {
		t.Errorf("%d lines of the log hold %d whole words", len(logged), got)
	}
	output := s.Report().Stages[0].Output
	omitted := (count - strings.Count(output, word)) * len(word+",")
	if got, want := strings.ReplaceAll(output, word+",", ""), fmt.Sprintf("\n[%d bytes left out]\n", omitted); got != want {
		t.Errorf("beside whole words the output has %q, want %q", got, want)
	}
}

func TestAnEndlessWordIsLoggedWhole(t *testing.T) {
	var logged string
	quota := logQuota{link: Alone(func(m protocol.Message) { logged += m.Text })}
	text := "a " + strings.Repeat("x", 3*maxLogLine)
	quota.write([]byte(text))
	if quota.flush(); logged != text || quota.lines != 4 {
		t.Errorf("%d of %d bytes in %d lines", len(logged), len(text), quota.lines)
	}
}
