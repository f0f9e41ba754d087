package main

import (
	"encoding/json"
	"log"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
)

// How a run ended. For educe, the status in its JSON takes the place of finished.
const (
	finished = "finished"
	stopped  = "stopped"
	failed   = "error"
)

// result is one program's run on one task. Its size is 0 if it gave no program.
type result struct {
	status             string
	seconds, megabytes float64
	size               int
	train, test        counts
}

// measure runs a command to its end or to the limit.
func measure(limit time.Duration, command ...string) (r result, stdout, stderr string) {
	run := harness.Run(limit, command...)
	r = result{status: finished, seconds: run.Wall, megabytes: run.Megabytes}
	if run.Stopped {
		r.status = stopped
	} else if run.Err != nil {
		r.status = failed
	}
	return r, run.Stdout, run.Stderr
}

// hangLimit ends a run of educe that its own limits should have ended long before.
const hangLimit = 5 * time.Minute

func (c *config) runEduce(t task, chasing bool) result {
	command := slices.Concat([]string{c.educe, "learn", "--json"}, t.args())
	if chasing && c.chase > 0 {
		command = append(command, "--timeout", c.chase.String())
	}
	command = append(command, strings.Fields(c.args)...)
	r, stdout, stderr := measure(hangLimit, command...)
	for run := 1; run < c.runs && r.seconds < 1; run++ {
		again, _, _ := measure(hangLimit, command...)
		r.seconds, r.megabytes = min(r.seconds, again.seconds), max(r.megabytes, again.megabytes)
	}
	var report struct{ Program, Status string }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || report.Status == "" {
		first, _, _ := strings.Cut(stderr, "\n")
		log.Printf("%s: educe: %s", t.name, first)
		r.status = failed
		return r
	}
	r.status = report.Status
	return c.scored(r, t, report.Program)
}

func (c *config) runPopper(t task) result {
	r, stdout, stderr := measure(c.limit, slices.Concat(strings.Fields(c.peer), t.args())...)
	// Popper exits with status 0 when it refuses a bias.
	if r.status == finished && !strings.Contains(stdout+stderr, "SOLUTION") {
		r.status = failed
	}
	return c.scored(r, t, lastProgram(stderr))
}

// lastProgram returns the rules of the last whole block in Popper's log. Its own counts are not used.
func lastProgram(output string) string {
	line := regexp.MustCompile(`(?m)^(?:[0-9.]+s )?(.*)$`)
	var last, block string
	open := false
	for _, match := range line.FindAllStringSubmatch(output, -1) {
		switch text := match[1]; {
		case strings.HasPrefix(text, "New best hypothesis"), strings.Contains(text, "* SOLUTION *"):
			block, open = "", true
		case open && strings.HasPrefix(text, "****"):
			last, open = block, false
		case open && strings.Contains(text, ":-"):
			block += text + "\n"
		}
	}
	return last
}
