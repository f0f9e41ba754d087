package infer

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// slowTrials is the examples on which a predicate is tried. It is too slow if it is so on most.
const slowTrials = 3

// dropSlow leaves out each predicate about an example that takes so many steps
// that one pass over the examples would leave the search no effort for any other.
func (s *Survey) dropSlow() {
	limit := min(s.maxSteps, max(s.maxSteps/50, s.maxSteps/int64(1+(len(s.Pos)+len(s.Neg))/20)))
	var caller *prove.Caller
	s.Bias.Body = slices.DeleteFunc(s.Bias.Body, func(m task.Mode) bool {
		slow := 0
		for trial := 0; trial < slowTrials && len(s.Pos) >= slowTrials && s.facts(m.Pred) == nil; trial++ {
			args := s.callOn(m, s.Pos[trial*len(s.Pos)/slowTrials])
			if args == nil {
				return false
			}
			if caller == nil {
				caller = prove.NewMemo(s.ctx, s.Background, limit).Caller()
			}
			if found := caller.Call(s.Background.Atom(string(m.Name)), args); found.Partial && found.Count < prove.MaxAnswers/10 {
				slow++
			}
		}
		if 2*slow < slowTrials || s.ctx.Err() != nil {
			return false
		}
		if !slices.Contains(s.Slow, m.Pred) {
			s.Slow = append(s.Slow, m.Pred)
		}
		return true
	})
	s.Slow = slices.DeleteFunc(s.Slow, func(p logic.Pred) bool {
		return slices.ContainsFunc(s.Bias.Body, func(m task.Mode) bool { return m.Pred == p })
	})
}

// callOn returns the arguments with which m is called on an example, or nil unless that has all its inputs, by type.
func (s *Survey) callOn(m task.Mode, example prove.Value) []prove.Value {
	head := slices.IndexFunc(s.Bias.Heads, func(h task.Mode) bool { return h.Pred == s.Background.Pred(example) })
	if head < 0 || !s.Background.Ground(example) || !slices.ContainsFunc(m.Args, func(a task.Arg) bool { return a.Direction == task.In }) {
		return nil
	}
	_, given := s.Background.Split(example)
	args := make([]prove.Value, m.Arity)
	for i, arg := range m.Args {
		if arg.Direction == task.Out {
			continue
		}
		from := slices.IndexFunc(s.Bias.Heads[head].Args, func(a task.Arg) bool { return a.Type == arg.Type })
		if from < 0 || arg.Type == "" {
			return nil
		}
		args[i] = given[from]
	}
	return args
}
