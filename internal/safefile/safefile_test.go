package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q, %v; want %q", path, got, err, want)
	}
}

func TestFailureLeavesOnlyTheOldFile(t *testing.T) {
	path, full := fileWith(t, "old"), errors.New("disk full")
	err := Write(path, nil, func(w io.Writer) error {
		io.WriteString(w, strings.Repeat("new", 10_000))
		return full
	})
	if !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
	wantText(t, path, "old")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestLinks(t *testing.T) {
	path := fileWith(t, "old")
	link := path + "-link"
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := WriteString(link, []string{path}, "new"); err == nil {
		t.Error("wrote over an input through a link")
	}
	wantText(t, path, "old")
	if err := WriteString(link, nil, "new"); err != nil {
		t.Fatal(err)
	}
	wantText(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("a private file now has mode %v", info.Mode())
	}
}

func TestAbandonRemovesADraft(t *testing.T) {
	path := fileWith(t, "old")
	Write(path, nil, func(w io.Writer) error {
		io.WriteString(w, strings.Repeat("new", 10_000))
		Abandon()
		defer drafts.Unlock() // as the process does not exit here
		if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
			t.Errorf("the folder holds %v", entries)
		}
		return nil
	})
	wantText(t, path, "old")
}

func TestReadStopsJustPastItsLimit(t *testing.T) {
	const limit = 1 << 20
	if data, err := Read(fileWith(t, strings.Repeat("a", limit)), limit); err != nil || len(data) != limit {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
	if _, err := Read(fileWith(t, strings.Repeat("a", limit+1)), limit); err == nil || !strings.Contains(err.Error(), "larger than 1 MB") {
		t.Errorf("got %v", err)
	}
}
