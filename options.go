package educe

import (
	"cmp"
	"runtime"
	"time"

	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/prove"
)

// Cost names what Learn minimises.
type Cost = fit.Cost

const (
	// DescriptionLength weighs an exact fit against a shorter program with exceptions, in bits.
	DescriptionLength = fit.DescriptionLength
	// Exact covers no negative and as many positives as can be, then is smallest.
	Exact = fit.Exact
	// Noisy minimises size + false negatives + false positives.
	Noisy = fit.Noisy
)

// DefaultMaxSteps, a million, is the steps after which a proof is undecided, unless Options say otherwise.
const DefaultMaxSteps = prove.DefaultMaxSteps

// DefaultMemory is the cap on the live heap, unless Options say otherwise.
const DefaultMemory = 4 << 30

// Options steer learning and proving. The zero value is the default for each.
type Options struct {
	// Method is one of Methods. Left empty, or as "auto", it is chosen from the task.
	Method string
	Cost   Cost
	// Strict searches just the space that Popper would, and makes Exact the default cost.
	Strict bool
	// MaxVars and MaxBody bound a clause's variables and body literals, whatever the bias says.
	MaxVars, MaxBody int
	// Library holds earlier models, whose predicates the new one may call. Its file then carries them.
	Library []*Model
	// Curriculum lists targets to learn in order, each of which may use the earlier ones.
	Curriculum []string
	// Prefer chooses among the programs that fit: Smallest, Cheapest or Comprehensible. Left empty, the task chooses.
	Prefer string
	// Alternatives asks the search for so many other programs that fit as well. They are among the result's Figures.
	Alternatives int
	// Folds, if not zero, also cross-validates over that many stratified folds.
	Folds int
	// Rules steer the learning of rules from a table.
	Rules RuleOptions
	// Forest steers the method "forest".
	Forest ForestOptions

	// Deadline, if set, replaces the fixed amount of work: Learn may go on until then.
	Deadline time.Time
	// Memory stops learning when the process's live heap nears that many bytes. Left at
	// zero it is DefaultMemory, and the search for a Prolog program keeps to about 400 MB.
	Memory int64
	// MaxSteps bounds one proof.
	MaxSteps int64
	// Threads defaults to one for each core. The result does not depend on it.
	Threads int
	Seed    uint64

	// Progress, if not nil, is called ten times a second while Learn runs, from one goroutine at a time.
	Progress func(Progress)
}

func (o Options) withDefaults() Options {
	o.Method = cmp.Or(o.Method, learn.Auto)
	o.MaxSteps = cmp.Or(o.MaxSteps, DefaultMaxSteps)
	if cores := runtime.GOMAXPROCS(0); o.Threads < 1 {
		o.Threads = cores
	} else {
		// Each thread has its own scratch space, so far more of them than cores only costs memory.
		o.Threads = min(o.Threads, max(64, cores))
	}
	if o.Strict && o.Cost == DescriptionLength {
		o.Cost = Exact
	}
	return o
}

// What Options.Prefer may be, among programs that fit.
const (
	// Smallest is the program with the fewest clauses.
	Smallest = "smallest"
	// Cheapest is the one that takes the fewest proof steps on the positive
	// examples, or that has the least worst cost where the task defines run_cost/2.
	Cheapest = "cheapest"
	// Comprehensible is the one that costs a person least to run, within the clauses that a person takes in. It suits any method.
	Comprehensible = "comprehensible"
)
