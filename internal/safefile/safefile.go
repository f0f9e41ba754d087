// Package safefile reads files up to a limit, and writes them whole or not at all, and never over an input.
package safefile

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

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
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return fillFile(file, fill)
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft, err := newDraft(filepath.Dir(path), mode)
	if err != nil {
		return err
	}
	defer dropDraft(draft)
	if err := fillFile(draft, fill); err != nil {
		return err
	}
	drafts.Lock()
	defer drafts.Unlock()
	return os.Rename(draft.Name(), path)
}

// drafts are the files being written. They belong to the process, as the signal that abandons them does.
var drafts struct {
	sync.Mutex
	files []*os.File
}

func newDraft(folder string, mode fs.FileMode) (*os.File, error) {
	drafts.Lock()
	defer drafts.Unlock()
	file, err := os.OpenFile(filepath.Join(folder, ".educe-"+strconv.FormatUint(rand.Uint64(), 36)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		drafts.files = append(drafts.files, file)
	}
	return file, err
}

func dropDraft(file *os.File) {
	drafts.Lock()
	defer drafts.Unlock()
	os.Remove(file.Name())
	drafts.files = slices.DeleteFunc(drafts.files, func(f *os.File) bool { return f == file })
}

// Abandon removes what is half written, for a process that is about to exit. No Write of a file returns after it.
func Abandon() {
	drafts.Lock()
	for _, file := range drafts.files {
		file.Close()
		os.Remove(file.Name())
	}
}

func fillFile(file *os.File, fill func(io.Writer) error) error {
	defer file.Close()
	w := bufio.NewWriter(file)
	failure := fill(w)
	// A failed write stays in w, and fill may have put it in other words.
	if err := cmp.Or(w.Flush(), failure); err != nil {
		return err
	}
	return file.Close()
}
