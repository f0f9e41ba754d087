// Package testkit holds what tests share: finding programs and public data, and writing inputs.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Required reports whether a missing program or server must fail a test, not skip it. That is so in CI.
func Required() bool { return os.Getenv("CI") != "" }

// Uses reports whether a test should run a program: it is installed, or else Required.
func Uses(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || Required()
}

// Need skips the test unless it Uses the program.
func Need(t testing.TB, program string) {
	t.Helper()
	if !Uses(program) {
		t.Skip(program, "is not installed")
	}
}

// SharedGlob returns the paths that match a pattern in the folder "shared" beside the checkout.
// It skips the test if there are none.
func SharedGlob(t testing.TB, pattern string) []string {
	t.Helper()
	root := "."
	for !exists(filepath.Join(root, "go.mod")) {
		if root = filepath.Join(root, ".."); len(root) > 100 {
			t.Fatal("the test is not running inside the checkout")
		}
	}
	paths, err := filepath.Glob(filepath.Join(root, "..", "shared", pattern))
	if err != nil {
		t.Fatal(err)
	} else if len(paths) == 0 {
		t.Skipf("../shared/%s is absent", pattern)
	}
	return paths
}

// Shared is SharedGlob for one file or folder.
func Shared(t testing.TB, name string) string {
	t.Helper()
	return SharedGlob(t, name)[0]
}

// Write makes a file in a new temporary folder, and returns its path.
func Write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Must returns the result of a call that is not under test, and panics if it failed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
