package task

import (
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/educe-ilp/educe/internal/prove"
)

// Folds yields a training and a test task for each of k folds. Positives and
// negatives are each spread evenly, and the repeats of an example stay together.
func (t *Task) Folds(k int, seed uint64) (iter.Seq2[*Task, *Task], error) {
	random := rand.New(rand.NewPCG(seed, 0))
	fold := map[prove.Value]int{}
	deal := func(examples []prove.Value) {
		for _, i := range random.Perm(len(examples)) {
			if _, dealt := fold[examples[i]]; !dealt {
				fold[examples[i]] = len(fold) % k
			}
		}
	}
	deal(t.Pos)
	positives := len(fold)
	deal(t.Neg)
	if positives < 2 || len(fold) < k {
		return nil, fmt.Errorf("%d folds need %d different examples, 2 of them positive; there are %d, and %d positive", k, k, len(fold), positives)
	}
	return func(yield func(train, test *Task) bool) {
		for i := range k {
			split := func(examples []prove.Value) (kept, held []prove.Value) {
				for _, e := range examples {
					if fold[e] == i {
						held = append(held, e)
					} else {
						kept = append(kept, e)
					}
				}
				return kept, held
			}
			train, test := *t, *t
			train.Pos, test.Pos = split(t.Pos)
			train.Neg, test.Neg = split(t.Neg)
			if !yield(&train, &test) {
				return
			}
		}
	}, nil
}
