package main

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/educe-ilp/educe/bench/harness"
)

func TestRefusals(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces ulimit -v")
	}
	// go test keeps a result until a folder that the test read has changed, and it cannot see what the build reads.
	filepath.WalkDir("../../internal", func(string, fs.DirEntry, error) error { return nil })
	b := harness.Start("")
	defer b.Close()
	for _, p := range probes() {
		t.Run(p.name, func(t *testing.T) {
			if _, err := p.run(b); err != nil {
				t.Error(err)
			}
		})
	}
}
