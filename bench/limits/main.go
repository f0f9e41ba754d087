// Limits gives educe inputs that lie past its limits, under caps on memory and time, and prints how each is refused.
// It needs a Linux shell.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
)

// The caps. Of the address space, Go reserves over 1 GB before it allocates anything.
const (
	addressKilobytes = 3 << 20
	timeLimit        = 30 * time.Second
)

// probe is one input that educe must refuse.
type probe struct {
	name string
	// command is a line of shell. It runs beside file, which holds what contents returns, and a sound task and tables.
	command  string
	file     string
	contents func() string
	// message is part of the refusal.
	message string
}

func main() {
	educe := flag.String("educe", "", "the `binary` to run (default: build this checkout)")
	only := flag.String("only", "", "run the inputs whose names hold this `text`")
	flag.Parse()
	b := harness.Start(*educe)
	failures := 0
	for _, p := range probes() {
		if !strings.Contains(p.name, *only) {
			continue
		}
		r, err := p.run(b)
		outcome, _, _ := strings.Cut(r.Stderr, "\n")
		if err != nil {
			outcome = "FAILED: " + err.Error()
			failures++
		}
		fmt.Printf("%-42s %5.2f s %5.0f MB  %.250s\n", p.name, r.CPU, r.Megabytes, outcome)
	}
	b.Close()
	if failures > 0 {
		log.Fatalf("%d inputs were not refused as they should be", failures)
	}
}

// run returns an error unless educe exits with status 2 and a short message that holds p's.
func (p probe) run(b harness.Bench) (harness.Result, error) {
	const longestMessage = 4000
	dir, err := os.MkdirTemp(b.Scratch, "")
	harness.Check(err)
	defer os.RemoveAll(dir)
	files := map[string]string{
		"exs.pl": "pos(p(a)). neg(p(b)).\n", "bk.pl": "q(a).\n", "rules.pl": "p(A) :- q(A).\n",
		"t.csv": "x,y\n1,a\n2,b\n", "c.csv": "goal,shown,chosen\njustify,shap rules,rules\n",
	}
	if p.file != "" {
		files[p.file] = p.contents()
	}
	for name, text := range files {
		harness.Check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		harness.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	educe, err := filepath.Abs(b.Educe)
	harness.Check(err)
	script := fmt.Sprintf(`cd "$1" && ulimit -v %d && educe() { timeout -s KILL %.0f "$0" --threads 2 "$@"; } && %s`, addressKilobytes, timeLimit.Seconds(), p.command)
	r := harness.Run(2*timeLimit, "sh", "-c", script, educe, dir)
	if r.Err == nil || !strings.HasSuffix(r.Err.Error(), "exit status 2") || !strings.Contains(r.Stderr, p.message) ||
		!strings.HasPrefix(r.Stderr, "error: ") || len(r.Stderr) > longestMessage {
		return r, fmt.Errorf("%v, with %d bytes of message: %.200q; want %q", r.Err, len(r.Stderr), r.Stderr, p.message)
	}
	return r, nil
}
