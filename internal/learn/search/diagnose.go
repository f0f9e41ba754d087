package search

import (
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
)

// diagnose says what was in the way, if no program fits or explains most of the examples.
func (l *learner) diagnose() []diag.Message {
	if !l.puzzled() || l.hopeless {
		return nil
	}
	if l.obstacle == nil && (!l.opts.Strict || l.opts.Budget.Used() < 100*millisecond) {
		l.findObstacle()
	}
	switch {
	case l.obstacle != nil:
		return []diag.Message{*l.obstacle}
	case l.struck:
		return []diag.Message{{Text: "some rules were turned down by minpos, noise or minacc; looser settings may give a better program"}}
	case l.opts.Budget.Left() == 0:
		return []diag.Message{{Text: "the search used up its effort before it found a program that fits; --timeout gives it longer"}}
	case l.best.from == nil:
		return []diag.Message{{Text: "no rule that the bias allows tells a positive from the negatives; the background may lack the relation that does"}}
	}
	return nil
}

// leftOut names the predicates that were too slow to use.
func (l *learner) leftOut() []diag.Message {
	if len(l.Slow) == 0 {
		return nil
	}
	var names []string
	for _, p := range l.Slow {
		names = append(names, p.String())
	}
	return []diag.Message{{Text: "leaving out " + strings.Join(names, ", ") +
		", which take too many steps to run on every example; store the answers as facts, or raise --max-steps"}}
}

// puzzled reports whether the user will ask why the result is poor. Under Strict a partial program is an answer.
func (l *learner) puzzled() bool {
	return !l.opts.Budget.Stopped() && (l.best.from == nil || !l.opts.Strict && !l.fits() && l.compression() > 0.5)
}

// findObstacle tries each limit that the user set a little higher, and notes one beyond which a program fits.
func (l *learner) findObstacle() {
	for _, limit := range []struct {
		name  string
		value *int
		usual int
	}{
		{"max_vars", &l.Bias.MaxVars, space.DefaultMaxVars},
		{"max_body", &l.Bias.MaxBody, space.DefaultMaxBody},
		{"max_clauses", &l.Bias.MaxClauses, space.DefaultMaxClauses},
	} {
		declared := *limit.value
		if declared == 0 || !l.puzzled() || limit.name == "max_clauses" && !l.Bias.Recursion && !l.Bias.Invention {
			continue
		}
		*limit.value += 2
		wider := l.retry()
		if !wider.perfect() && *limit.value < limit.usual {
			*limit.value = limit.usual
			wider = l.retry()
		}
		if *limit.value = declared; wider.from != nil && wider.perfect() {
			message := diag.At(diag.Place{File: l.Bias.Heads[0].Place.File}, "%s(%d) is in the way; beyond it, this fits every example: %s",
				limit.name, declared, strings.Join(clauseLines(l.opts.Spell(wider.program)), " "))
			l.obstacle = &message
			return
		}
	}
}

// retry returns the best program that a short search finds with the bias as it now is.
func (l *learner) retry() candidate {
	again := &learner{Survey: l.Survey, opts: l.opts, memo: l.memo, judge: exactJudge{}}
	defer again.close()
	again.opts.Progress, again.opts.Budget = nil, fit.NewBudget(l.opts.Budget.Context(), 50*millisecond)
	again.best.missed = len(l.Pos)
	again.stages = again.plan()[:1]
	again.search()
	return again.best
}
