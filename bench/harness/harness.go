// Package harness holds what the benchmarks share: building educe, and timing a command.
package harness

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Bench is an educe binary and a folder for scratch files.
type Bench struct{ Educe, Scratch string }

// Start makes the folder. If educe is empty, it builds this checkout there, as a release is built.
func Start(educe string) Bench {
	scratch, err := os.MkdirTemp("", "educe-bench")
	Check(err)
	if educe == "" {
		educe = filepath.Join(scratch, "educe")
		build := exec.Command("go", "build", "-o", educe, "github.com/educe-ilp/educe/cmd/educe")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		Measure(build).Must()
	}
	return Bench{educe, scratch}
}

// Close removes the folder.
func (b Bench) Close() { os.RemoveAll(b.Scratch) }

// Write makes a scratch file, and returns its path.
func (b Bench) Write(name string, data []byte) string {
	path := filepath.Join(b.Scratch, name)
	Check(os.WriteFile(path, data, 0o666))
	return path
}

// Check ends the benchmark if there was an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Result is what a command did. Its times are seconds for the whole process.
type Result struct {
	Wall, CPU, Megabytes float64
	Stdout, Stderr       string
	// Stopped means that it was killed at the limit. Err is then not nil.
	Stopped bool
	Err     error
}

// Must returns r, or ends the benchmark if the command failed.
func (r Result) Must() Result {
	if r.Err != nil {
		log.Fatalf("%v\n%s", r.Err, r.Stderr)
	}
	return r
}

// Run measures a command to its end, or to the limit.
func Run(limit time.Duration, command ...string) Result {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	r := Measure(exec.CommandContext(ctx, command[0], command[1:]...))
	r.Stopped = r.Err != nil && ctx.Err() != nil
	return r
}

// Measure runs cmd. It collects standard output unless cmd sends that elsewhere.
func Measure(cmd *exec.Cmd) Result {
	var stdout, stderr bytes.Buffer
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	started := time.Now()
	err := cmd.Run()
	r := Result{Wall: time.Since(started).Seconds(), Stdout: stdout.String(), Stderr: stderr.String()}
	if state := cmd.ProcessState; state != nil {
		r.CPU, r.Megabytes = (state.UserTime() + state.SystemTime()).Seconds(), megabytes(state)
	}
	if err != nil {
		r.Err = fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
	}
	return r
}

// LeastCPU returns the least CPU seconds of several runs of a command, each given the same standard input.
func LeastCPU(runs int, input string, command ...string) float64 {
	least := math.Inf(1)
	for range runs {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stdin = strings.NewReader(input)
		least = min(least, Measure(cmd).Must().CPU)
	}
	return least
}

// GeometricMean returns that of some ratios.
func GeometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}
