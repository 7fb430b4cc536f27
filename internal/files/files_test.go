package files

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
	}
}

func TestALinkStaysAndItsTargetIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(
		os.MkdirAll("a/b", 0o755), os.WriteFile("a/old", []byte("a longer text"), 0o600),
		os.Symlink("a/old", "direct"), os.Symlink("direct", "chain"), os.Symlink("a/new", "dangling"),
		os.Symlink("a/b", "folder"), os.Symlink("../up", "a/b/relative"),
	))
	for link, target := range map[string]string{"direct": "a/old", "chain": "a/old", "dangling": "a/new", "folder/relative": "a/up"} {
		must(t, Write(link, []byte(link), 0o644))
		holds(t, target, link)
		if _, err := os.Readlink(link); err != nil || !Replaceable(link) {
			t.Errorf("%s: replaceable %v, %v", link, Replaceable(link), err)
		}
	}
	if info, _ := os.Stat("a/old"); info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestALoopOfLinksIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	if err := Write("loop", nil, 0o644); !errors.Is(err, syscall.ELOOP) {
		t.Error(err)
	}
}

func TestAnOpenFileIsWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	file, err := os.Create("redirected")
	must(t, err)
	defer file.Close()
	fmt.Fprint(file, "first ")
	must(t, os.Symlink(fmt.Sprint("/proc/self/fd/", file.Fd()), "descriptor"))
	must(t, Write("descriptor", []byte("second"), 0o644))
	holds(t, fmt.Sprint("/proc/self/fd/", file.Fd()), "first second")
	if Replaceable("descriptor") {
		t.Error("a descriptor is called replaceable")
	}
}

func TestAPipeIsWrittenTo(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, Write("pipe", []byte("text"), 0o644))
	got := make([]byte, 9)
	if n, _ := reader.Read(got); string(got[:n]) != "text" || Replaceable("pipe") {
		t.Errorf("got %q; replaceable: %v", got[:n], Replaceable("pipe"))
	}
}
