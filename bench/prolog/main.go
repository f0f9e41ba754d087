// Command prolog times the Prolog machine beside SWI-Prolog, in CPU seconds of the whole process.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

//go:embed programs.pl
var programs string

func main() {
	if len(os.Args) == 2 {
		run(os.Args[1])
		return
	}
	self, err := os.Executable()
	harness.Check(err)
	fmt.Printf("%-14s %8s %8s %6s\n", "goal", "educe", "swipl", "ratio")
	for _, goal := range []string{"naive_reverse", "ten_queens", "list_library", "tabled_paths"} {
		ours := harness.LeastCPU(3, programs, self, goal)
		theirs := harness.LeastCPU(3, programs, "swipl", "-q", "-g", "load_files(programs, [stream(user_input)])", "-g", goal, "-t", "halt")
		fmt.Printf("%-14s %8.2f %8.2f %6.1f\n", goal, ours, theirs, theirs/ours)
	}
}

// run proves one goal in this process.
func run(goal string) {
	program, err := logic.ParseProgram("programs.pl", programs)
	harness.Check(err)
	db := prove.NewDB().With(program)
	if m := prove.NewMachine(db, math.MaxInt64); m.Prove(db.Atom(goal)) != prove.True {
		log.Fatal(goal, " was not proved ", m.Errors())
	}
}
