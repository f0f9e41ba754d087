package score

import (
	"context"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// chanceJudge takes an example as proved if its probability is at least a half.
type chanceJudge struct {
	clauseCopies
	values *prove.Values
	prover *chance.Prover
	err    error // why there is no prover
}

func chanceJudges(ctx context.Context, t *task.Task, p logic.Program, maxSteps int64) func() judge {
	p, copies := withCopies(t.Background, p)
	background := chance.NewBackground(t.Background, t.Uncertain)
	return func() judge {
		prover, err := background.Prover(ctx, p, maxSteps)
		return &chanceJudge{copies, t.Background.Values, prover, err}
	}
}

func (j *chanceJudge) likely(goal prove.Value) prove.Outcome {
	// Few worlds settle most examples. Those near a half get more.
	const few, margin = 256, 0.15
	e := j.prover.Probabilities([]prove.Value{goal}, few)[0]
	if e.Sampled && e.Probability > 0.5-margin && e.Probability < 0.5+margin {
		e = j.prover.Probabilities([]prove.Value{goal}, 16*few)[0]
	}
	switch {
	case chance.Likely(e.Probability):
		return prove.True
	case e.Undecided:
		return prove.Undecided
	}
	return prove.False
}

func (j *chanceJudge) decide(example prove.Value, credit func(int)) prove.Outcome {
	if j.err != nil {
		return prove.Undecided
	}
	outcome := j.likely(example)
	if outcome == prove.True {
		j.credit(j.values, example, j.likely, credit)
	}
	return outcome
}

func (j *chanceJudge) errors() []diag.Message {
	if j.err != nil {
		return diag.Messages(j.err)
	}
	return j.prover.Errors()
}
