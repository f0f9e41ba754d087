//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/table"
)

// runJRip trains and tests Weka's JRip with its default settings. The time includes starting Java.
func (b *bench) runJRip(train, test *table.Table, target int) figures {
	trainFile, testFile := filepath.Join(b.scratch, "train.arff"), filepath.Join(b.scratch, "test.arff")
	check(os.WriteFile(trainFile, arff(train), 0o600))
	check(os.WriteFile(testFile, arff(test), 0o600))
	cmd := exec.Command("java", "-cp", b.weka, "weka.classifiers.rules.JRip", "-t", trainFile, "-T", testFile, "-c", strconv.Itoa(target+1))
	var text bytes.Buffer
	cmd.Stdout = &text
	took := measure(cmd)
	out := text.Bytes()
	scores := regexp.MustCompile(`Correctly Classified Instances\s+(\d+)`).FindAllSubmatch(out, -1)
	if len(scores) == 0 {
		log.Fatalf("JRip gave no score:\n%s", out)
	}
	return figures{
		accuracy:   number(string(scores[len(scores)-1][1])) / float64(test.Rows),
		conditions: float64(len(regexp.MustCompile(`\(c\d+ [<>]?= `).FindAll(out, -1))),
		seconds:    took.cpu.Seconds(),
	}
}

// arff writes a table for Weka, with columns and levels numbered so that nothing needs quoting.
func arff(t *table.Table) []byte {
	var out bytes.Buffer
	out.WriteString("@relation t\n")
	for i, c := range t.Columns {
		kind := "numeric"
		if !c.Kind.Ordered() {
			levels := make([]string, len(c.Levels))
			for code := range levels {
				levels[code] = fmt.Sprint("v", code)
			}
			kind = "{" + strings.Join(levels, ",") + "}"
		}
		fmt.Fprintf(&out, "@attribute c%d %s\n", i, kind)
	}
	out.WriteString("@data\n")
	cells := make([]string, len(t.Columns))
	for row := range t.Rows {
		for i, c := range t.Columns {
			switch {
			case c.IsMissing(row):
				cells[i] = "?"
			case c.Kind.Ordered():
				cells[i] = table.FormatNumber(c.Numbers[row])
			default:
				cells[i] = fmt.Sprint("v", c.Codes[row])
			}
		}
		fmt.Fprintln(&out, strings.Join(cells, ","))
	}
	return out.Bytes()
}
