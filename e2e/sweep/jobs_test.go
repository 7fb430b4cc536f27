package sweep_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"rocm-matrix/internal/rig"
)

// lingerer stands for Python. As a worker it takes the shared lease, and keeps it until /shared/go exists.
const lingerer = `#!/bin/sh
test "$1" = -c && { echo matrix.version=3.12.0; exit; }
echo '{"kind":"acquire","lease":{}}' >&3
read blank <&4; read grant <&4
touch /shared/in-$N
until test -e /shared/go; do sleep 0.1; done
`

func TestCellsThatOnlyNeedTheGPULendTheirCores(t *testing.T) {
	t.Parallel()
	if runtime.NumCPU() < 2 {
		t.Skip("with one core there is none to lend")
	}
	for name, c := range map[string]struct {
		settings, flag string
		want           int
	}{
		"torch is last": {"suites: [torch]", "--jobs=0", 4},
		"more follows":  {"suites: [torch, libraries]", "--jobs=0", 2},
		"with --jobs":   {"suites: [torch]", "--jobs=2", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t, discrete())
			m.Env = append(m.Env, "GOMAXPROCS=2")
			m.Build(rig.Image{Name: "good", Files: map[string]string{"/usr/bin/python3.12": lingerer}})
			dir, mounts := shared(t, m)
			config := "defaults:\n  " + c.settings + "\n" + mounts + "images:\n"
			for i := range 5 {
				config += fmt.Sprintf("  - {image: good, name: c%d, env: {N: %[1]d}}\n", i)
			}
			m.Write("images.yaml", config)
			inside := func() int { found, _ := filepath.Glob(filepath.Join(dir, "in-*")); return len(found) }

			b := start(t, m, c.flag)
			eventually(t, "the seats are taken", func() bool { return inside() >= c.want })
			time.Sleep(3 * time.Second)
			if got := len(m.Containers()); got != c.want {
				t.Errorf("%d containers on two cores, want %d", got, c.want)
			}
			rig.WriteFile(t, filepath.Join(dir, "go"), "")
			if b.wait(); inside() != 5 {
				t.Errorf("%d of 5 cells ran", inside())
			}
		})
	}
}
