// Command load times the loading of Popper tasks beside SWI-Prolog's consult/1,
// in CPU time of the whole process. It takes the tasks' folders as arguments,
// and adds a background of a million random facts.
package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper"
)

func main() {
	if len(os.Args) == 4 && os.Args[1] == "-child" {
		_, err := popper.Read(context.Background(), popper.Files{Background: os.Args[2], Examples: os.Args[3]})
		harness.Check(err)
		return
	}
	self, err := os.Executable()
	harness.Check(err)
	bench := harness.Start(self)
	defer bench.Close()
	fmt.Printf("%-24s %9s %9s %6s\n", "task", "educe ms", "swipl ms", "ratio")
	for _, dir := range slices.Concat(os.Args[1:], []string{writeMillion(bench)}) {
		files := popper.Locate(dir)
		ours := 1000 * harness.LeastCPU(7, "", self, "-child", files.Background, files.Examples)
		consult := logic.New("consult", logic.List(logic.Atom(files.Background), logic.Atom(files.Examples)))
		theirs := 1000 * harness.LeastCPU(1, "", "swipl", "-q", "-g", "style_check(-discontiguous)", "-g", logic.Format(consult), "-t", "halt")
		fmt.Printf("%-24s %9.1f %9.0f %6.0f\n", filepath.Base(dir), ours, theirs, theirs/ours)
	}
}

// writeMillion makes the task with a million facts, and returns its folder.
func writeMillion(bench harness.Bench) string {
	var facts bytes.Buffer
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 1_000_000 {
		fmt.Fprintf(&facts, "edge%d(n%d,n%d,%d).\n", i/100_000, random.IntN(500_000), random.IntN(500_000), i%100)
	}
	harness.Check(os.Mkdir(filepath.Join(bench.Scratch, "million-facts"), 0o777))
	bench.Write("million-facts/exs.pl", []byte("pos(f(n1)).\n"))
	return filepath.Dir(bench.Write("million-facts/bk.pl", facts.Bytes()))
}
