package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/recommend/slate"
	"github.com/educe-ilp/educe/internal/stats"
)

// Options steer Compare. The zero value is the default for each.
type Options struct {
	// Slate is how SlateQ chooses: exact, greedy or topk.
	Slate string `json:"slate"`
	// Choice says where SlateQ's choice model comes from: learned, from clicks, or given.
	Choice string `json:"choice_model"`
	// Each of so many Seeds trains for Steps and is then scored on Users new users for each goal.
	Seeds   int    `json:"seeds"`
	Steps   int    `json:"steps"`
	Users   int    `json:"users"`
	Seed    uint64 `json:"-"`
	Threads int    `json:"-"`
}

// Limits on Options.
const (
	maxSeeds = 1000
	maxSteps = 100_000_000
	maxUsers = 1_000_000
)

// Policies lists the policies that can run in env.
func Policies(env Environment) []string {
	policies := []string{"slateq", "sarsa", "myopic", "fullslate", "random"}
	d := env.Describe()
	if len(d.Goals) > 1 {
		policies = slices.Insert(policies, 3, "goal-blind")
	}
	return append(policies, d.Rules...)
}

// Settled returns o with its defaults for env, or says what is wrong with it.
func (o Options) Settled(env Environment) (Options, error) {
	d := env.Describe()
	o.Slate, o.Choice, o.Threads = cmp.Or(o.Slate, "exact"), cmp.Or(o.Choice, "learned"), max(1, o.Threads)
	o.Seeds, o.Steps, o.Users = cmp.Or(o.Seeds, d.Seeds), cmp.Or(o.Steps, d.Steps), cmp.Or(o.Users, d.Users)
	switch {
	case o.Seeds < 2 || o.Seeds > maxSeeds:
		return o, fmt.Errorf("an interval needs from 2 to %d seeds", maxSeeds)
	case o.Steps < 1 || o.Steps > maxSteps:
		return o, fmt.Errorf("training takes from 1 to %d steps", maxSteps)
	case o.Users < 1 || o.Users > maxUsers:
		return o, fmt.Errorf("scoring takes from 1 to %d users", maxUsers)
	}
	return o, cmp.Or(diag.OneOf("slate", o.Slate, "exact", "greedy", "topk"), diag.OneOf("choice model", o.Choice, "learned", "given"))
}

// Return is the total reward of a session: its mean, and the 95% interval of that over seeds.
type Return struct {
	Mean     float64    `json:"mean_return"`
	Interval [2]float64 `json:"interval"`
	BySeed   []float64  `json:"by_seed"`
}

// Text gives the mean and its interval.
func (r Return) Text() string {
	return fmt.Sprintf("%.2f (%.2f to %.2f)", r.Mean, r.Interval[0], r.Interval[1])
}

func newReturn(bySeed []float64) Return {
	e := stats.Mean(bySeed)
	return Return{e.Value, [2]float64{e.Low, e.High}, bySeed}
}

// Result is how a policy fared, over all goals and on each.
type Result struct {
	Policy string `json:"policy"`
	Return
	Goals []GoalResult `json:"goals"`
	// TrainingSeconds is the mean time that one seed trained for.
	TrainingSeconds float64 `json:"training_seconds"`
}

// GoalResult is how a policy fared with the users of one goal.
type GoalResult struct {
	Goal string `json:"goal"`
	Return
	// Curve follows training, exploration included. It is empty for a policy that does not learn.
	Curve []Point `json:"curve,omitempty"`
}

// Point is the mean total reward of the sessions that ended in the stretch of training up to Step.
type Point struct {
	Step   int     `json:"step"`
	Reward float64 `json:"reward"`
}

const curvePoints = 20

// trial is one seed's part in a Result. Its slices are by goal.
type trial struct {
	scores         []float64
	totals, counts [][curvePoints]float64
	seconds        float64
	err            error
}

// Compare runs each of the policies once, in order. "all" stands for all that env has.
func Compare(ctx context.Context, env Environment, policies []string, opts Options) ([]Result, error) {
	var names []string
	for _, policy := range policies {
		more := Policies(env)
		if policy = strings.ToLower(strings.TrimSpace(policy)); policy != "all" {
			if err := diag.OneOf("policy", policy, more...); err != nil {
				return nil, err
			}
			more = []string{policy}
		}
		names = append(names, slices.DeleteFunc(more, func(name string) bool { return slices.Contains(names, name) })...)
	}
	if len(names) == 0 {
		return nil, errors.New("name a policy")
	}
	opts, err := opts.Settled(env)
	results := make([]Result, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		results[i], err = run(ctx, env, names[i], opts)
	}
	return results, err
}

// run trains a policy in env once for each seed, and scores it on users that it has not met.
func run(ctx context.Context, env Environment, policy string, opts Options) (Result, error) {
	seeds, trials := rand.NewPCG(opts.Seed, 0), make([]trial, opts.Seeds)
	visits := make([]Visit, opts.Seeds)
	for i := range visits {
		visits[i] = Visit{Seed: seeds.Uint64(), Blind: policy == "goal-blind"}
	}
	parallel.For(opts.Threads, opts.Seeds, func(_, i int) { trials[i] = try(ctx, env, policy, visits[i], opts) })

	result, overall, goals := Result{Policy: policy}, make([]float64, opts.Seeds), env.Describe().Goals
	for _, t := range trials {
		if t.err != nil {
			return Result{}, t.err
		}
		result.TrainingSeconds += t.seconds / float64(opts.Seeds)
	}
	for g, name := range goals {
		bySeed := make([]float64, opts.Seeds)
		for i, t := range trials {
			bySeed[i] = t.scores[g]
			overall[i] += t.scores[g] / float64(len(goals))
		}
		result.Goals = append(result.Goals, GoalResult{name, newReturn(bySeed), curve(trials, g, opts.Steps)})
	}
	result.Return = newReturn(overall)
	return result, nil
}

func curve(trials []trial, goal, steps int) []Point {
	var points []Point
	for p := range curvePoints {
		var total, count float64
		for _, t := range trials {
			total, count = total+t.totals[goal][p], count+t.counts[goal][p]
		}
		if count > 0 {
			points = append(points, Point{(p + 1) * steps / curvePoints, total / count})
		}
	}
	return points
}

func try(ctx context.Context, env Environment, policy string, visit Visit, opts Options) trial {
	d, rng := env.Describe(), visit.random(ofPolicy)
	goals := len(d.Goals)
	t := trial{scores: make([]float64, goals), totals: make([][curvePoints]float64, goals), counts: make([][curvePoints]float64, goals)}
	plan := func(s Session) []int { return s.Follow(policy) }
	if policy == "random" {
		plan = func(Session) []int { return slate.Random(rng, Candidates, SlateSize) }
	} else if !slices.Contains(d.Rules, policy) {
		if policy == "myopic" {
			d.Discount = 0
		}
		a, started := newAgent(rng, d, policy, opts), time.Now()
		t.err = train(ctx, env, d, a, visit, opts.Steps, func(goal, step int, total float64) {
			p := min(curvePoints-1, (step-1)*curvePoints/opts.Steps)
			t.totals[goal][p] += total
			t.counts[goal][p]++
		})
		plan, t.seconds = a.plan, time.Since(started).Seconds()
	}
	visit.HeldOut = true
	for ; visit.User < uint64(goals*opts.Users) && t.err == nil; visit.User++ {
		visit.Goal, t.err = int(visit.User)%goals, ctx.Err()
		for s, done := env.Start(visit), false; !done; {
			var reward float64
			_, reward, done = s.Step(plan(s))
			t.scores[visit.Goal] += reward / float64(opts.Users)
		}
	}
	return t
}

func newAgent(rng *rand.Rand, d Description, policy string, opts Options) agent {
	if policy == "fullslate" {
		return newFullSlate(rng, d)
	}
	optimise := map[string]slate.Optimiser{"exact": slate.Exact, "greedy": slate.Greedy, "topk": slate.TopK}[opts.Slate]
	a := newDecomposed(rng, d, optimise, opts.Choice == "given")
	a.onPolicy = policy == "sarsa"
	return a
}
