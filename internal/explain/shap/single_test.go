package shap

import (
	"math/rand/v2"
	"testing"
)

func TestOneRowEqualsItsPartInABlock(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 9))
		columns := 2 + rng.IntN(14)
		s, rows := PathDependent(randomForest(rng, columns, 2+2*int(seed)), 0, 2), randomRows(rng, 6, columns)
		for row, want := range share(t, s, rows) {
			near(t, "one row", share(t, s, rows.Select([]int32{int32(row)}))[0].Effects, want.Effects, 1e-12)
		}
	}
}
