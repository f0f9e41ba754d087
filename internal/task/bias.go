package task

import (
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Bias says which programs a learner may return. A reader fills in just what
// the user declared; a zero field was left out.
type Bias struct {
	Heads []Mode
	// Body may list one predicate several times, as Aleph's modes do.
	Body []Mode
	// Primitives names the stock or background relations that the one-example method may use.
	Primitives []Mode

	MaxVars    int // distinct variables in a clause, head included
	MaxBody    int // body literals in a clause
	MaxClauses int // clauses in one recursive or inventing group

	Recursion bool
	Invention bool
	// NonDatalog lets a head variable be missing from the body.
	NonDatalog bool

	// Acceptance, if not nil, is what each rule must achieve on the examples.
	Acceptance  *Acceptance
	Constraints Constraints
	Meta        Meta
	Syllabus    Syllabus
}

// Acceptance is Aleph's minpos, noise and minacc.
type Acceptance struct {
	MinPositives int
	Noise        int // the most negatives that a rule may cover
	MinAccuracy  float64
}

// Mode is one way in which a predicate may stand in a clause.
type Mode struct {
	logic.Pred
	Args  []Arg // one for each argument
	Place diag.Place
}

// Arg describes one argument of a Mode.
type Arg struct {
	Type      string // a label; a variable has one. Empty agrees with every type.
	Direction Direction
	Constant  Constant
}

// Direction says whether an argument must be bound when its literal is called.
type Direction uint8

// An In argument of a body literal must be bound by the head's In arguments or an earlier literal.
const (
	Undirected Direction = iota
	In
	Out
)

// Constant says whether a constant from the data may stand at an argument.
type Constant uint8

// MagicPopper's magic values are MayBeConstant, and Aleph's #type is MustBeConstant.
const (
	NoConstant Constant = iota
	MayBeConstant
	MustBeConstant
)

// Literal is a predicate applied to numbered variables, as constraints see it.
// The head's arguments are 0 to n-1 and a clause's other variables follow.
type Literal struct {
	Name logic.Atom
	Vars []int
}

// Rule is a clause as constraints see it.
type Rule struct {
	Head Literal
	Body []Literal
}

// Constraints narrow the space of clauses. The first four fields are the common
// forms, which a search can use without giving up any pruning.
type Constraints struct {
	// MaxOfType bounds the variables of a type in each clause, head included.
	MaxOfType map[string]int
	// UsedHeadVars must occur in the body even under NonDatalog.
	UsedHeadVars []int
	// Required literals, over head variables alone, must be in the body of the first clause.
	Required []Literal
	// Bans, if not nil, reports whether no body may hold the literal. Its answer
	// does not depend on how the variables outside the head are numbered.
	Bans func(Literal) bool
	// Other, if not nil, checks the constraints that fit no form above.
	Other Checker
}

// Checker applies a user's constraints to one rule, or to one recursive or
// inventing group of rules. Goroutines may share it.
type Checker interface {
	// Allows reports whether finished rules pass, under some order of the rules
	// and some numbering of the variables outside their heads.
	Allows(rules []Rule) bool
	// Hopeless reports that adding literals or rules cannot make these pass. It may miss some.
	Hopeless(rules []Rule) bool
}
