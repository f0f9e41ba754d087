package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
)

//go:embed score.pl
var scorer []byte

const scorerFile = "score.pl"

// counts are SWI-Prolog's. The undecided examples are among fn and tn too.
type counts struct{ tp, fn, tn, fp, undecided int }

func (c counts) total() int { return c.tp + c.fn + c.tn + c.fp }

// scored adds to r the size of the program, and its counts on the training and any test examples.
func (c *config) scored(r result, t task, program string) result {
	if program == "" {
		return r
	}
	path := filepath.Join(c.scratch, "program.pl")
	parsed, err := logic.ParseProgram(path, program)
	if err == nil {
		err = os.WriteFile(path, []byte(program), 0o666)
	}
	if err == nil {
		r.train, err = c.score(t.file("exs.pl"), t.file("bk.pl"), path)
	}
	if err == nil && t.file("test.pl") != "" {
		r.test, err = c.score(t.file("test.pl"), cmp.Or(t.file("test_bk.pl"), t.file("bk.pl")), path)
	}
	if err != nil {
		log.Printf("%s: cannot score a program: %v", t.name, err)
		r.status = failed
		return r
	}
	r.size = parsed.Size()
	return r
}

func (c *config) score(examples string, files ...string) (n counts, err error) {
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	_, stdout, stderr := measure(hangLimit, append([]string{c.swipl, filepath.Join(c.scratch, scorerFile), "--", examples}, files...)...)
	last := stdout[max(0, strings.LastIndex(stdout, "counts")):]
	if _, err := fmt.Sscanf(last, "counts %d %d %d %d %d", &n.tp, &n.fn, &n.tn, &n.fp, &n.undecided); err != nil {
		return n, fmt.Errorf("swipl said %.300q", stderr)
	}
	return n, nil
}
