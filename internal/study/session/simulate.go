package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/store"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/trace"
)

// Simulation says who takes part in a dry run.
type Simulation struct {
	People int
	// Effect is what an explanation adds to the chance of knowing an answer after training.
	Effect float64
	Seed   uint64
}

// The shares of simulated people who leave early, pay no attention, and ignore one condition of the rule.
const (
	leaving     = 0.06
	inattentive = 0.04
	ignoring    = 0.25
)

// together is how many simulated people share each commit.
const together = 128

// Simulate leads made-up people through a study, by the same steps as real ones, into a store that holds
// nobody else. It replaces an earlier dry run there. Such people are no evidence of what real ones do.
// If it fails or ctx ends, the store is as it was.
func Simulate(ctx context.Context, d *design.Study, path string, s Simulation) error {
	if s.People < 1 || s.People > MaxPeople {
		return fmt.Errorf("simulate from 1 to %d people", MaxPeople)
	} else if !(math.Abs(s.Effect) <= 1) {
		return errors.New("the effect must be from -1 to 1")
	}
	if _, err := os.Stat(path); err == nil {
		earlier, err := open(d, path, true) // which refuses anything but a dry run
		if err != nil {
			return err
		}
		earlier.Close()
	}
	draft := path + ".part"
	store.Remove(draft)
	defer store.Remove(draft)
	if err := s.run(ctx, d, draft); err != nil {
		return cmp.Or(ctx.Err(), error(diag.At(diag.Place{File: path}, "%s", diag.Messages(err)[0].Text)))
	}
	return os.Rename(draft, path)
}

// run fills a new store, and leaves it in one file.
func (s Simulation) run(ctx context.Context, d *design.Study, path string) error {
	r, err := open(d, path, true)
	if err != nil {
		return err
	}
	// They began long enough ago that those who left count as having done so.
	start := time.Now().Add(-24*time.Hour - time.Duration(d.AbandonMinutes)*time.Minute)
	for first := 0; first < s.People && err == nil; first += together {
		people := make([]*Person, min(together, s.People-first))
		for i := 0; i < len(people) && err == nil; i++ {
			people[i], err = r.Enrol(fmt.Sprintf("simulated participant %09d", first+i), Prolific{}, start)
		}
		if err != nil {
			break
		}
		failures := make([]error, len(people))
		var group sync.WaitGroup
		for i, p := range people {
			group.Go(func() { failures[i] = newActor(p, s).play(start) })
		}
		group.Wait()
		err = cmp.Or(cmp.Or(failures...), ctx.Err())
	}
	return cmp.Or(err, r.db.Scrub(), r.Close())
}

// actor is a simulated person.
type actor struct {
	*Person
	random *rand.Rand
	// before and after are the chances of knowing an answer, either side of training. Otherwise they guess.
	before, after float64
	// ignores is the number of a condition that they overlook, or 0.
	ignores int
	// habit picks their sorting algorithm.
	habit float64
}

func newActor(p *Person, s Simulation) *actor {
	random := rand.New(rand.NewPCG(s.Seed, ^uint64(p.id))) // not the stream that chose the arm
	a := &actor{Person: p, random: random, before: 0.2 + 0.15*random.NormFloat64(), habit: random.Float64()}
	if a.after = a.before + 0.2 + 0.1*random.NormFloat64(); p.arm.Explanation != "" {
		a.after += s.Effect
	}
	if random.Float64() < inattentive {
		a.before, a.after = math.Inf(-1), math.Inf(-1)
	} else if random.Float64() < ignoring {
		a.ignores = 1 + random.IntN(2)
	}
	return a
}

func (a *actor) play(now time.Time) error {
	steps := a.plan
	if a.random.Float64() < leaving {
		steps = steps[:a.random.IntN(len(steps))]
	}
	for number, s := range steps {
		answer := ""
		if s.asks() {
			answer = a.answer(s)
			if err := a.weigh(number, s.item, now); err != nil {
				return err
			}
		}
		took := time.Duration(10 * math.Exp(0.5*a.random.NormFloat64()) * float64(time.Second))
		took = min(took, cmp.Or(s.limit(), took))
		now = now.Add(took)
		if _, err := a.Answer(number, answer, took, now); err != nil {
			return err
		}
	}
	return nil
}

func (a *actor) answer(s step) string {
	chance, right, choices := a.before, s.item.Right(), s.item.Choices()
	if s.item.Attention {
		chance += 2
	} else if s.block.Phase == record.Post {
		chance = a.after
	}
	knows := a.random.Float64() < chance
	switch trap := s.item.Traps[a.ignores]; {
	case s.item.IsOrder():
		order := strings.Fields(right[0])
		for swaps := 0; !knows && swaps < 2; swaps++ {
			i, j := a.random.IntN(len(order)), a.random.IntN(len(order))
			order[i], order[j] = order[j], order[i]
		}
		return strings.Join(order, " ")
	case choices == nil:
		return a.describe(s.item)
	case len(trap) > 0 && slices.Contains(choices, trap[0]):
		return trap[0]
	case knows && right != nil:
		choices = right
	}
	return choices[a.random.IntN(len(choices))]
}

// describe mentions the conditions that the actor knows.
func (a *actor) describe(item *design.Item) string {
	known := map[string]bool{}
	if concept := a.run.Design.Concept(item.Concept); concept != nil {
		for i, condition := range concept.Conditions {
			if i+1 != a.ignores && a.random.Float64() < a.after {
				known[condition] = true
			}
		}
	}
	return "(simulated) " + cmp.Or(strings.Join(slices.Sorted(maps.Keys(known)), ", and "), "I guessed")
}

// weigh makes the weighings of the actor's algorithm on fruit that come unsorted.
func (a *actor) weigh(number int, item *design.Item, now time.Time) error {
	if item.Fruit == nil || item.Runs != nil {
		return nil
	}
	const pure = 18 // the algorithms that are no hybrids come first
	for count, pair := range trace.Algorithms(len(item.Fruit))[int(a.habit*pure)].Run(item.Weights) {
		if _, err := a.Weigh(number, count, item.Fruit[pair[0]], item.Fruit[pair[1]], now); err != nil {
			return err
		}
	}
	return nil
}
