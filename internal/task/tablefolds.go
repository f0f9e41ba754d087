package task

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Folds gives each row a fold below k, and returns how many folds it used, which
// is fewer if rows or groups are few. Classes are spread evenly, or else groups are kept whole.
func (t *Table) Folds(k int, seed uint64) (foldOf []int32, folds int) {
	rng := rand.New(rand.NewPCG(seed, 1))
	foldOf = make([]int32, t.Features.Rows)
	if t.Groups == nil {
		next := make([]int, len(t.Target.Levels)+1)
		for _, class := range t.Target.Codes {
			next[class+1]++
		}
		for class := range t.Target.Levels {
			next[class+1] += next[class]
		}
		for _, row := range rng.Perm(len(foldOf)) {
			class := t.Target.Codes[row]
			foldOf[row] = int32(next[class] % k)
			next[class]++
		}
		return foldOf, min(k, len(foldOf))
	}
	var groups [][]int32
	index := map[string]int{}
	for row := range foldOf {
		value := t.Groups.Text(row)
		i, ok := index[value]
		if !ok || value == "" {
			i, index[value], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], int32(row))
	}
	rng.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	sizes := make([]int, min(k, len(groups)))
	for _, rows := range groups {
		fold := slices.Index(sizes, slices.Min(sizes))
		sizes[fold] += len(rows)
		for _, row := range rows {
			foldOf[row] = int32(fold)
		}
	}
	return foldOf, len(sizes)
}

// Latest puts about the latest fifth of the rows in fold 0 and the others in fold 1.
// Groups must be ordered, and have two values. It also returns the first value in fold 0.
func (t *Table) Latest() (foldOf []int32, from float64) {
	values := slices.DeleteFunc(slices.Clone(t.Groups.Numbers), math.IsNaN)
	slices.Sort(values)
	i := len(values) * 4 / 5
	for values[i] == values[0] {
		i++
	}
	foldOf = make([]int32, t.Features.Rows)
	for row, v := range t.Groups.Numbers {
		if !(v >= values[i]) {
			foldOf[row] = 1
		}
	}
	return foldOf, values[i]
}

// Split returns the rows outside a fold and the rows in it.
func Split(foldOf []int32, fold int) (train, test []int32) {
	for row, f := range foldOf {
		if int(f) == fold {
			test = append(test, int32(row))
		} else {
			train = append(train, int32(row))
		}
	}
	return train, test
}
