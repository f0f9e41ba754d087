package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/english"
)

const (
	barWidth     = 24
	mostLines    = 12
	wrapOff      = "\x1b[?7l" // so that a long rule stays on the one line that is erased later
	wrapOn       = "\x1b[?7h"
	upLines      = "\x1b[%dA"
	eraseToFloor = "\r\x1b[J"
)

// progress redraws a bar and the best program so far at the foot of a terminal.
type progress struct {
	terminal *os.File // nil if there is none
	started  time.Time
	drawn    int // lines now on the screen
}

func newProgress(w io.Writer, started time.Time) *progress {
	p := &progress{started: started}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		p.terminal = file
	}
	return p
}

// callback returns what to give as Options.Progress: nil where there is no terminal.
func (p *progress) callback() func(educe.Progress) {
	if p.terminal == nil {
		return nil
	}
	return p.draw
}

func (p *progress) draw(now educe.Progress) {
	filled := int(now.Done * barWidth)
	best := cmp.Or(now.Text, "no program yet")
	if now.Program != "" {
		best = fmt.Sprintf("best so far has %s", english.Count(now.Size, "literal"))
	}
	lines := []string{fmt.Sprintf("%s%s %.1fs  %s  (Ctrl-C stops)",
		strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), time.Since(p.started).Seconds(), best)}
	for line := range strings.Lines(now.Program) {
		lines = append(lines, "  "+strings.TrimSpace(line))
	}
	room := mostLines
	if width, height, err := term.GetSize(int(p.terminal.Fd())); err == nil && min(width, height) > 0 {
		// Erasing from the top row would copy each frame to some terminals' history.
		room = max(2, min(room, height-2))
		for i := range lines {
			lines[i] = english.Shorten(lines[i], width)
		}
	}
	if len(lines) > room {
		lines = append(lines[:room-1], fmt.Sprintf("  and %d more", len(lines)-room+1))
	}
	fmt.Fprint(p.terminal, p.erasure(), wrapOff, strings.Join(lines, "\n"), "\n", wrapOn)
	p.drawn = len(lines)
}

func (p *progress) erasure() string {
	if p.drawn == 0 {
		return ""
	}
	return fmt.Sprintf(upLines, p.drawn) + eraseToFloor
}

// clear takes the display off the screen.
func (p *progress) clear() {
	if p.drawn > 0 {
		fmt.Fprint(p.terminal, p.erasure())
		p.drawn = 0
	}
}
