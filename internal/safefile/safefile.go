// Package safefile writes output files whole or not at all, and never over an input.
package safefile

import (
	"bufio"

	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/educe-ilp/educe/internal/diag"
)

// Check reports why Write would refuse path, so that a command can say so before long work.
func Check(path string, inputs []string) error {
	place := diag.Place{File: path}
	info, err := os.Stat(path)
	if err != nil {
		if dir, err := os.Stat(filepath.Dir(path)); err != nil || !dir.IsDir() {
			return diag.At(place, "there is no folder %s to write it in", filepath.Dir(path))
		}
		return nil
	}
	if info.IsDir() {
		return diag.At(place, "this is a folder; name a file to write")
	}
	for _, input := range inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return diag.At(place, "this file is an input, which educe never overwrites; choose another name")
		}
	}
	return nil
}

// Write replaces the file at path with what fill writes. If anything fails, the
// file is as it was. A link is followed, and a device or pipe is written directly.
func Write(path string, inputs []string, fill func(io.Writer) error) error {
	if err := Check(path, inputs); err != nil {
		return err
	}
	err := write(path, fill)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op != "read" {
		return diag.At(diag.Place{File: path}, "cannot write: %v", failure.Err)
	}
	return err
}

// WriteString is Write for text that is already in memory.
func WriteString(path string, inputs []string, text string) error {
	return Write(path, inputs, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return fillFile(path, os.O_WRONLY, 0, fill)
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft := filepath.Join(filepath.Dir(path), ".educe-"+strconv.FormatUint(rand.Uint64(), 36))
	defer os.Remove(draft)
	if err := fillFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, fill); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func fillFile(path string, flag int, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, flag, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	if err := fill(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return file.Close()
}
