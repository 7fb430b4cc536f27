// Package files writes to the paths that users name.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// Write replaces a file, whole or not at all, and keeps its mode. A symbolic link stays, and
// its target is replaced. A stream, such as /dev/stdout or a named pipe, is written to.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, stream, err := resolve(path)
	switch {
	case err != nil:
		return err
	case !stream:
		return renameio.WriteFile(target, data, perm, renameio.WithTempDir(filepath.Dir(target)))
	}
	// Opened again, a file that the shell redirected to would get an offset of its own, and be overwritten.
	for number, own := range map[int]*os.File{1: os.Stdout, 2: os.Stderr} {
		if target == fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), number) {
			_, err := own.Write(data)
			return err
		}
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Replaceable reports whether a second Write would take the place of the first.
func Replaceable(path string) bool {
	_, stream, err := resolve(path)
	return err == nil && !stream
}

// resolve follows links, also to a file that is not there yet. It stops at a
// link in /proc, which stands for an open descriptor and not for a name.
func resolve(path string) (target string, stream bool, err error) {
	const mostLinks = 40 // as in the kernel
	for range mostLinks {
		// Cleaning the path first would undo a ".." that follows a link.
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		switch {
		case strings.HasPrefix(path, "/proc/"):
			return path, true, nil
		case err != nil:
			info, err := os.Stat(path)
			return path, err == nil && !info.Mode().IsRegular(), nil
		case filepath.IsAbs(link):
			path = link
		default:
			path = dir + "/" + link
		}
	}
	return "", false, &fs.PathError{Op: "open", Path: path, Err: syscall.ELOOP}
}
