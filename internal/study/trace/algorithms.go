package trace

import (
	"fmt"
	"slices"
)

// Category is a family of sorting algorithms.
type Category string

// Other is the answer when no category fits, or several fit equally well.
const (
	Bubble     Category = "BS"
	Dictionary Category = "DS"
	Insertion  Category = "IS"
	Merge      Category = "MS"
	Quick      Category = "QS"
	Hybrid     Category = "Hybrid"
	Other      Category = "Other"
)

// Categories lists the categories in the order of the published table.
func Categories() []Category {
	return []Category{Bubble, Dictionary, Insertion, Merge, Quick, Hybrid, Other}
}

// Words spells a category out.
func (c Category) Words() string {
	return map[Category]string{
		Bubble: "bubble sort", Dictionary: "dictionary sort", Insertion: "insertion sort", Merge: "merge sort",
		Quick: "quick sort", Hybrid: "insertion sort, then dictionary sort", Other: "no named strategy",
	}[c]
}

// Pair is one comparison. It holds the places of two items as they were presented, from 0.
type Pair [2]int

// Algorithm is a way to sort.
type Algorithm struct {
	Name     string
	Category Category
	sort     func(b *balance, items []int) []int
}

// Algorithms returns the 24 algorithms for n items, the taught merge sort first. Each of
// the six hybrids is listed once for every number of items after which it can switch.
func Algorithms(n int) []Algorithm {
	light, heavy := (*balance).mergeLight, (*balance).mergeHeavy
	scans := []variant{{"front", (*balance).scanUp}, {"back", (*balance).scanDown}}
	lookups := []variant{{"front", lookUpByEnds(false)}, {"mid", (*balance).lookUpByMiddle}, {"back", lookUpByEnds(true)}}
	all := []Algorithm{
		{"botup_msort_left_front", Merge, bottomUp(light, false)},
		{"botup_msort_right_front", Merge, bottomUp(heavy, false)},
		{"botup_msort_left_back", Merge, bottomUp(light, true)},
		{"botup_msort_right_back", Merge, bottomUp(heavy, true)},
		{"msort_left_front", Merge, topDown(light, false)},
		{"msort_left_back", Merge, topDown(heavy, false)},
		{"msort_right_front", Merge, topDown(light, true)},
		{"msort_right_back", Merge, topDown(heavy, true)},
		{"qsort_first", Quick, quick(func(int) int { return 0 })},
		{"qsort_mid", Quick, quick(func(n int) int { return n / 2 })},
		{"qsort_last", Quick, quick(func(n int) int { return n - 1 })},
		{"bubsort_front", Bubble, (*balance).bubbleRight},
		{"bubsort_back", Bubble, (*balance).bubbleLeft},
	}
	for _, scan := range scans {
		all = append(all, Algorithm{"isort_" + scan.name, Insertion, inserting(scan.find, n, nil)})
	}
	for _, lookup := range lookups {
		all = append(all, Algorithm{"dict_sort_" + lookup.name, Dictionary, inserting(nil, 0, lookup.find)})
	}
	for _, scan := range scans {
		for _, lookup := range lookups {
			for k := 1; k < n; k++ {
				name := fmt.Sprintf("is_%s_hybrid_ds_%s_%d", scan.name, lookup.name, k)
				all = append(all, Algorithm{name, Hybrid, inserting(scan.find, k, lookup.find)})
			}
		}
	}
	return all
}

// Run returns the comparisons that a makes on items of these distinct weights, in order.
func (a Algorithm) Run(weights []float64) []Pair { return a.runFrom(weights, presented(len(weights))) }

// runFrom is Run with the items lined up in the given order.
func (a Algorithm) runFrom(weights []float64, order []int) []Pair {
	b := &balance{weights: weights}
	a.sort(b, slices.Clone(order))
	return b.log
}

func presented(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

// balance compares items, and logs each comparison.
type balance struct {
	weights []float64
	log     []Pair
}

func (b *balance) lighter(x, y int) bool {
	b.log = append(b.log, Pair{x, y})
	return b.weights[x] < b.weights[y]
}

// place returns where item belongs in a sorted run, without using the balance.
func (b *balance) place(run []int, item int) int {
	at := 0
	for at < len(run) && b.weights[run[at]] < b.weights[item] {
		at++
	}
	return at
}

type merger func(b *balance, left, right []int) []int

func (b *balance) mergeLight(left, right []int) (run []int) {
	for len(left) > 0 && len(right) > 0 {
		if !b.lighter(left[0], right[0]) {
			left, right = right, left
		}
		run, left = append(run, left[0]), left[1:]
	}
	return slices.Concat(run, left, right)
}

func (b *balance) mergeHeavy(left, right []int) (run []int) {
	for len(left) > 0 && len(right) > 0 {
		if b.lighter(left[len(left)-1], right[len(right)-1]) {
			left, right = right, left
		}
		run, left = append(run, left[len(left)-1]), left[:len(left)-1]
	}
	slices.Reverse(run)
	return slices.Concat(left, right, run)
}

// bottomUp merges neighbouring runs in passes. An odd run waits for the next pass.
func bottomUp(merge merger, fromRight bool) func(*balance, []int) []int {
	return func(b *balance, items []int) []int {
		if fromRight {
			slices.Reverse(items)
		}
		runs := slices.Collect(slices.Chunk(items, 1))
		for len(runs) > 1 {
			var merged [][]int
			for ; len(runs) > 1; runs = runs[2:] {
				merged = append(merged, merge(b, runs[0], runs[1]))
			}
			runs = append(merged, runs...)
		}
		return slices.Concat(runs...)
	}
}

// topDown sorts the larger half first. That is the left one, unless fromRight is set.
func topDown(merge merger, fromRight bool) func(*balance, []int) []int {
	var sort func(b *balance, items []int) []int
	sort = func(b *balance, items []int) []int {
		if len(items) < 2 {
			return items
		}
		first, second := items[:(len(items)+1)/2], items[(len(items)+1)/2:]
		if fromRight {
			first, second = items[len(items)/2:], items[:len(items)/2]
		}
		return merge(b, sort(b, first), sort(b, second))
	}
	return sort
}

func quick(pivotOf func(n int) int) func(*balance, []int) []int {
	var sort func(b *balance, items []int) []int
	sort = func(b *balance, items []int) []int {
		if len(items) < 2 {
			return items
		}
		pivot := items[pivotOf(len(items))]
		var light, heavy []int
		for _, item := range items {
			switch {
			case item == pivot:
			case b.lighter(item, pivot):
				light = append(light, item)
			default:
				heavy = append(heavy, item)
			}
		}
		return slices.Concat(sort(b, light), []int{pivot}, sort(b, heavy))
	}
	return sort
}

// order swaps the items at i and i+1 if the heavier is first.
func (b *balance) order(items []int, i int) {
	if !b.lighter(items[i], items[i+1]) {
		items[i], items[i+1] = items[i+1], items[i]
	}
}

func (b *balance) bubbleRight(items []int) []int {
	for end := len(items) - 1; end > 0; end-- {
		for i := range end {
			b.order(items, i)
		}
	}
	return items
}

func (b *balance) bubbleLeft(items []int) []int {
	for start := range items {
		for i := len(items) - 2; i >= start; i-- {
			b.order(items, i)
		}
	}
	return items
}

// finder makes the comparisons that place an item in a sorted run, which is not empty.
type finder func(b *balance, run []int, item int)

type variant struct {
	name string
	find finder
}

// inserting places the first k items by early, and the rest by late.
func inserting(early finder, k int, late finder) func(*balance, []int) []int {
	return func(b *balance, items []int) (run []int) {
		for i, item := range items {
			switch {
			case i == 0:
			case i < k:
				early(b, run, item)
			default:
				late(b, run, item)
			}
			run = slices.Insert(run, b.place(run, item), item)
		}
		return run
	}
}

func (b *balance) scanUp(run []int, item int) {
	for len(run) > 0 && !b.lighter(item, run[0]) {
		run = run[1:]
	}
}

func (b *balance) scanDown(run []int, item int) {
	for len(run) > 0 && b.lighter(item, run[len(run)-1]) {
		run = run[:len(run)-1]
	}
}

// lookUpByEnds checks both ends of the run, then bisects it. As published, it guesses
// rightly when an item lies beyond an end, and then makes that one comparison alone.
func lookUpByEnds(heavyFirst bool) finder {
	return func(b *balance, run []int, item int) {
		low, high := 0, len(run)-1
		if at := b.place(run, item); at == 0 || at == len(run) {
			b.lighter(item, run[min(at, high)])
			return
		}
		first, second := low, high
		if heavyFirst {
			first, second = high, low
		}
		b.lighter(item, run[first])
		b.lighter(item, run[second])
		for more := true; more; more = high-low > 1 {
			if middle := (low + high) / 2; b.lighter(item, run[middle]) {
				high = middle
			} else {
				low = middle
			}
		}
	}
}

// lookUpByMiddle bisects the run, and after each step checks the far end of the half that is left.
func (b *balance) lookUpByMiddle(run []int, item int) {
	low, high, start := 0, len(run)-1, len(b.log)
	for more := true; more; more = high-low > 1 {
		middle, end := (low+high)/2, high
		lighter := b.lighter(item, run[middle])
		if lighter {
			high, end = middle, low
		} else {
			low = middle
		}
		if !slices.Contains(b.log[start:], Pair{item, run[end]}) && b.lighter(item, run[end]) == lighter {
			return
		}
	}
}
