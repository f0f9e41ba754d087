package educe

// An option that cannot be followed is refused, so that nobody believes it had an effect.

import (
	"cmp"
	"fmt"

	"github.com/educe-ilp/educe/internal/learn"
)

// given is an option, by the name of its flag, and whether it is set.
type given struct {
	flag string
	set  bool
}

// refuse returns an error for the first option that is set.
func refuse(reason string, options ...given) error {
	for _, o := range options {
		if o.set {
			return fmt.Errorf("%s %s", o.flag, reason)
		}
	}
	return nil
}

const (
	notForTables = "is for a Prolog task, and this source is a table"
	notForProlog = "is for a table, and this source is a Prolog task"
)

// check refuses the options that are for another kind of source than t.
func (o LoadOptions) check(t *Task) error {
	if !t.isProlog() {
		return refuse(notForTables,
			given{"--bk", o.Background != ""}, given{"--examples", o.Examples != ""}, given{"--bias", o.Bias != ""},
			given{"--closed-world", o.ClosedWorld}, given{"--goal", o.Goal != ""}, given{"--uncertain", o.Uncertain.Tables != nil},
			given{"--images", o.Uncertain.Images != ""}, given{"--labels", o.Uncertain.Labels != ""})
	}
	table, related, ensemble := o.Table, o.Related, o.Ensemble
	return cmp.Or(
		refuse(notForProlog,
			given{"--target", o.Target != ""}, given{"--ignore", table.Ignore != nil}, given{"--type", table.Types != nil},
			given{"--split-by", table.SplitBy != ""}, given{"--decimal", table.Decimal != ""}, given{"--dates", table.Dates != ""},
			given{"--encoding", table.Encoding != ""}, given{"--sheet", table.Sheet != ""},
			given{"--related", related.Tables != nil}, given{"--table", related.Table != ""}, given{"--join", related.Joins != nil},
			given{"--as-of", related.AsOf != nil}, given{"--where", related.Where != ""}, given{"--sample", related.Sample != 0},
			given{"--features", ensemble.Features != nil}, given{"--classes", ensemble.Classes != nil},
			given{"--missing", ensemble.Missing != nil}, given{"--threshold", ensemble.Threshold != nil}),
		refuse("is for a Metagol file, and this task has no metarules", given{"--goal", o.Goal != "" && len(t.task.Bias.Meta.Metarules) == 0}))
}

// check refuses the options that are for another kind of source than t.
func (o Options) check(t *Task) error {
	if t.isProlog() {
		return o.Rules.check(t)
	}
	forest := o.Method == "forest"
	costs := refuse("is for rules, not for a forest", given{"--exact", forest && o.Cost == Exact}, given{"--noisy", forest && o.Cost == Noisy})
	return cmp.Or(o.Rules.check(t), costs, refuse(notForTables,
		given{"--strict", o.Strict},
		given{"--max-vars", o.MaxVars != 0}, given{"--alternatives", o.Alternatives != 0}, given{"--library", o.Library != nil},
		given{"--curriculum", o.Curriculum != nil}, given{"--prefer cheapest", o.Prefer == Cheapest}))
}

// checkMethod refuses the options that a learner of programs does not follow.
func (o Options) checkMethod(m learn.Method) error {
	return refuse("does not apply to the method "+m.Name+"; --method search follows it",
		given{"--alternatives", o.Alternatives != 0 && !m.Alternatives}, given{"--library", o.Library != nil && !m.Library},
		given{"--max-vars", o.MaxVars != 0 && !m.Limits}, given{"--max-body", o.MaxBody != 0 && !m.Limits})
}
