package main

import (
	"bytes"
	"fmt"
	"log"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/table"
)

// runJRip trains and tests Weka's JRip with its default settings. The time includes starting Java.
func (b *bench) runJRip(train, test *table.Table, target int) figures {
	trainFile, testFile := b.Write("train.arff", arff(train)), b.Write("test.arff", arff(test))
	cmd := exec.Command("java", "-cp", b.weka, "weka.classifiers.rules.JRip", "-t", trainFile, "-T", testFile, "-c", strconv.Itoa(target+1))
	took := harness.Measure(cmd).Must()
	out := []byte(took.Stdout)
	scores := regexp.MustCompile(`Correctly Classified Instances\s+(\d+)`).FindAllSubmatch(out, -1)
	if len(scores) == 0 {
		log.Fatalf("JRip gave no score:\n%s", took.Stderr)
	}
	return figures{
		accuracy:   number(string(scores[len(scores)-1][1])) / float64(test.Rows),
		conditions: float64(len(regexp.MustCompile(`\(c\d+ [<>]?= `).FindAll(out, -1))),
		seconds:    took.CPU,
	}
}

// arff writes a table for Weka, with columns and levels numbered so that nothing needs quoting.
func arff(t *table.Table) []byte {
	var out bytes.Buffer
	out.WriteString("@relation t\n")
	for i, c := range t.Columns {
		kind := "numeric"
		if !c.Kind.Ordered() {
			levels := make([]string, max(1, len(c.Levels))) // Weka refuses an empty list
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
