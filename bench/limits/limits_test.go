package main

import (
	"runtime"
	"testing"

	"github.com/educe-ilp/educe/bench/harness"
)

func TestRefusals(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces ulimit -v")
	}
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
