// Package layers holds the import rules between the top-level folders.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rocm-matrix/internal/rig"
)

const module = "rocm-matrix"

type rule struct {
	folder string
	// may lists the project's folders that it may import besides itself; "." is all.
	may []string
	// never lists prefixes of other modules that it must do without; "" is all.
	never []string
}

var (
	leaves   = []string{"probes/protocol", "probes/gpus"}
	podman   = "github.com/containers/"
	terminal = "github.com/charmbracelet/bubble"
	purego   = "github.com/ebitengine/purego"
)

// The first rule whose folder holds a file applies to it.
var rules = []rule{
	{"probes/protocol", leaves, []string{""}},
	{"probes/gpus", leaves, []string{""}},
	{"probes", nil, []string{podman, terminal}},
	{"matrix", append([]string{"internal/files"}, leaves...), []string{podman, terminal, purego}},
	{"runner", []string{"matrix", "probes", "internal/files"}, []string{terminal}},
	// The domain's types are made of the leaves'.
	{"tui", append([]string{"matrix"}, leaves...), []string{podman, purego}},
	{"cmd/matrix-probe", []string{"probes"}, []string{podman, terminal}},
	{"cmd/matrix", []string{"matrix", "probes", "runner", "tui", "internal/files"}, nil},
	{"internal/files", nil, []string{podman, terminal, purego}},
	{"internal/rig", leaves, nil},
	{"demo", []string{"."}, nil},
	{"bench", []string{"."}, nil},
	{"e2e", []string{"."}, nil},
	{"schemas", []string{"matrix"}, nil},
}

func under(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

func allowed(file, imported string) bool {
	i := slices.IndexFunc(rules, func(r rule) bool { return under(file, r.folder) })
	if i < 0 {
		return false
	}
	isTest := strings.HasSuffix(file, "_test.go")
	if own, ok := strings.CutPrefix(imported, module+"/"); ok {
		return under(own, rules[i].folder) || isTest && under(own, "internal/rig") ||
			slices.ContainsFunc(rules[i].may, func(folder string) bool { return under(own, folder) })
	}
	host, _, _ := strings.Cut(imported, "/")
	return isTest || !strings.Contains(host, ".") ||
		!slices.ContainsFunc(rules[i].never, func(prefix string) bool { return strings.HasPrefix(imported, prefix) })
}

func TestImportsFollowTheRules(t *testing.T) {
	root, files := rig.Checkout(t), 0
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != root && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		file := strings.TrimPrefix(name, root+"/")
		for _, spec := range parsed.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !allowed(file, imported) {
				t.Errorf("%s may not import %s; see the rules in e2e/layers", file, imported)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestRulesRefuse(t *testing.T) {
	for file, imported := range map[string]string{
		"matrix/run.go":            module + "/runner",
		"matrix/report/html.go":    module + "/probes/scan",
		"matrix/config/load.go":    podman + "podman/v5/pkg/bindings",
		"probes/run.go":            module + "/matrix",
		"probes/gpus/gpus.go":      "gopkg.in/yaml.v3",
		"tui/model_test.go":        module + "/runner",
		"runner/sweep.go":          module + "/internal/rig",
		"cmd/matrix-probe/main.go": module + "/matrix",
		"utils/strings.go":         "strings",
	} {
		if allowed(file, imported) {
			t.Errorf("%s may import %s", file, imported)
		}
	}
}
