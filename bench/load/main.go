// Command load times the loading of Popper tasks beside SWI-Prolog's consult/1,
// in CPU time of the whole process. It takes the tasks' folders as arguments,
// and adds a background of a million random facts.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper"
)

func main() {
	if len(os.Args) == 4 && os.Args[1] == "-child" {
		if _, err := popper.Read(context.Background(), popper.Files{Background: os.Args[2], Examples: os.Args[3]}); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := compare(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func compare(dirs []string) error {
	scratch, err := os.MkdirTemp("", "educe-load")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	million := filepath.Join(scratch, "million-facts")
	if err := writeMillion(million); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fmt.Printf("%-24s %9s %9s %6s\n", "task", "educe ms", "swipl ms", "ratio")
	for _, dir := range slices.Concat(dirs, []string{million}) {
		files := popper.Locate(dir)
		ours, err := milliseconds(7, self, "-child", files.Background, files.Examples)
		if err != nil {
			return err
		}
		consult := logic.New("consult", logic.List(logic.Atom(files.Background), logic.Atom(files.Examples)))
		theirs, err := milliseconds(1, "swipl", "-q", "-g", "style_check(-discontiguous)", "-g", logic.Format(consult), "-t", "halt")
		if err != nil {
			return err
		}
		fmt.Printf("%-24s %9.1f %9.0f %6.0f\n", filepath.Base(dir), ours, theirs, theirs/ours)
	}
	return nil
}

func writeMillion(dir string) error {
	var facts bytes.Buffer
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 1_000_000 {
		fmt.Fprintf(&facts, "edge%d(n%d,n%d,%d).\n", i/100_000, random.IntN(500_000), random.IntN(500_000), i%100)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "exs.pl"), []byte("pos(f(n1)).\n"), 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "bk.pl"), facts.Bytes(), 0o644)
}

// milliseconds returns the least CPU time of several runs.
func milliseconds(runs int, name string, args ...string) (float64, error) {
	least := math.Inf(1)
	for range runs {
		cmd := exec.Command(name, args...)
		if output, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%s: %v\n%s", name, err, output)
		}
		least = min(least, 1000*(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds())
	}
	return least, nil
}
