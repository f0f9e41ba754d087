package trace

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/testkit"
)

// published returns the rows of a file of the published responses, by column name.
func published(t *testing.T, name string) (rows []map[string]string) {
	path := testkit.Shared(t, "data/study/"+name)
	sheet, _, err := table.Read(path, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i := range sheet.Rows() {
		row := map[string]string{}
		for j, name := range sheet.Names {
			row[name] = sheet.Columns[j].At(i)
		}
		rows = append(rows, row)
	}
	return rows
}

func parse(t testing.TB, weights, labels, comparisons string) (Items, []Pair) {
	items, err := ParseItems(weights, labels)
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := items.ParseComparisons(comparisons)
	if err != nil {
		t.Fatal(err)
	}
	return items, pairs
}

func shuffled(random *rand.Rand, n int) Items {
	var items Items
	for i, label := range random.Perm(n) {
		items.Weights, items.Labels = append(items.Weights, float64(i)), append(items.Labels, fmt.Sprint("x", label))
	}
	random.Shuffle(n, func(i, j int) { items.Weights[i], items.Weights[j] = items.Weights[j], items.Weights[i] })
	return items
}

func TestSlideExample(t *testing.T) {
	items, pairs := parse(t, "[4, 6, 5, 2, 3, 1]", "", "[(4, 6), (5, 2), (2, 4), (4, 5), (5, 6), (3, 1), (1, 2), (2, 3), (3, 4)]")
	for _, rule := range []Rule{Published, Calibrated} {
		result := NewClassifier(items, rule, 0).Classify(pairs)
		at := slices.IndexFunc(result.Matches, func(m Match) bool { return m.Algorithm == "botup_msort_left_front" })
		if at < 0 {
			t.Fatalf("%s: %+v", rule, result)
		}
		m := result.Matches[at]
		got := fmt.Sprintf("%s %v %.4f %.6f %g %.6f", result.Category, m.Table, m.Chi2, m.Chi2P, m.Rho, m.RhoP)
		if want := "MS [13 1 1 10] 14.3071 0.000155 0.9 0.000943"; got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
	if p := stats.ChiSquaredP(criticalChi2, 1); math.Abs(p-level) > 1e-12 {
		t.Errorf("the critical chi-squared has p = %v", p)
	}
}

func TestReferenceTraces(t *testing.T) {
	rows := published(t, "sort_reference_traces.csv")
	if len(rows) != 714 {
		t.Fatalf("%d traces", len(rows))
	}
	for _, row := range rows {
		items, _ := parse(t, row["weights"], "", "")
		all := Algorithms(len(items.Weights))
		a := all[slices.IndexFunc(all, func(a Algorithm) bool { return a.Name == row["algorithm"] })]
		var got []string
		for _, p := range a.Run(items.Weights) {
			x, y := items.Weights[p[0]], items.Weights[p[1]]
			got = append(got, fmt.Sprintf("%g-%g", min(x, y), max(x, y)))
		}
		if strings.Join(got, " ") != row["comparisons"] || string(a.Category) != row["category"] {
			t.Errorf("got %s %v, want %v", a.Category, got, row)
		}
	}
}

func TestPublishedResponses(t *testing.T) {
	expected, traces := published(t, "sort_expected_trials.csv"), 0
	classifiers := map[string]*Classifier{}
	for i, row := range published(t, "sort_trials.csv") {
		want := expected[i]
		items, pairs := parse(t, row["weights"], row["labels"], row["comparisons"])
		// The published scores refuse lower case in training alone. We accept it everywhere.
		if row["phase"] != "sort_train" || row["answer"] == strings.ToUpper(row["answer"]) {
			if score, _ := strconv.ParseFloat(want["score"], 64); math.Abs(items.Score(row["answer"])-score) > 1e-9 {
				t.Errorf("%v: score %v, want %v", row, items.Score(row["answer"]), score)
			}
		}
		if want["category_fixed"] == "" {
			continue
		}
		traces++
		key := row["weights"] + row["labels"]
		if classifiers[key] == nil {
			classifiers[key] = NewClassifier(items, Published, 0)
		}
		result := classifiers[key].Classify(pairs)
		var best []string
		for _, m := range result.Matches {
			if m.Best {
				best = append(best, m.Algorithm)
			}
		}
		slices.Sort(best)
		if string(result.Category) != want["category_fixed"] || strings.Join(slices.Compact(best), " ") != want["fixed_best_algorithms"] {
			t.Errorf("got %s %v, want %v", result.Category, best, want)
		}
	}
	if traces != 1488 {
		t.Errorf("%d traces", traces)
	}
}

// No comparison sort can be right without comparing every two neighbours of the sorted order.
func TestAlgorithmsSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 2; n <= 20; n++ {
		weights := shuffled(random, n).Weights
		all := Algorithms(n)
		if len(all) != 18+6*(n-1) {
			t.Errorf("%d algorithms for %d items", len(all), n)
		}
		traces := map[string][]Pair{"random": NewRandomSorter(weights, random).Sort()}
		for _, a := range all {
			b := &balance{weights: weights}
			sorted := a.sort(b, presented(n))
			if len(sorted) != n || !slices.IsSortedFunc(sorted, func(x, y int) int { return cmp.Compare(weights[x], weights[y]) }) {
				t.Errorf("%s left %v as %v", a.Name, weights, sorted)
			}
			traces[a.Name] = b.log
		}
		for name, pairs := range traces {
			neighbours := map[float64]bool{}
			for _, p := range pairs {
				if x, y := weights[p[0]], weights[p[1]]; math.Abs(x-y) == 1 {
					neighbours[min(x, y)] = true
				}
			}
			if len(neighbours) != n-1 {
				t.Errorf("%s on %v compared only %v", name, weights, pairs)
			}
		}
	}
}

// The sorters here are new ones, on lists that the calibration has never seen.
func TestRandomSortersRarelyGetAName(t *testing.T) {
	const lists, each = 12, 150
	random := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{6, 7, 8, 10} {
		named := map[Rule]float64{}
		for range lists {
			items := shuffled(random, n)
			sorter := NewRandomSorter(items.Weights, random)
			for _, rule := range []Rule{Published, Calibrated} {
				c := NewClassifier(items, rule, random.Uint64())
				for range each {
					if c.Classify(sorter.Sort()).Category != Other {
						named[rule] += 1.0 / (lists * each)
					}
				}
			}
		}
		if named[Calibrated] < FalseRate/2 || named[Calibrated] > FalseRate+0.01 || named[Published] < 0.25 {
			t.Errorf("%d items: %v", n, named)
		}
	}
}

// The sorters here follow a pure algorithm, exactly or with two slips: a comparison left out, and one made out of turn.
func TestFollowersGetTheirName(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	right, tried := map[string]int{}, 0
	for i := range 40 {
		items := shuffled(random, 6+i%5)
		classifiers := []*Classifier{NewClassifier(items, Published, 0), NewClassifier(items, Calibrated, 0)}
		for _, a := range Algorithms(len(items.Weights))[:18] {
			exact := a.Run(items.Weights)
			at, from := random.IntN(len(exact)), random.IntN(len(exact)-2)
			slipped := slices.Delete(slices.Clone(exact), at, at+1)
			slipped[from], slipped[from+1] = slipped[from+1], slipped[from]
			tried++
			for _, c := range classifiers {
				for kind, pairs := range map[string][]Pair{" exact": exact, " slipped": slipped} {
					if c.Classify(pairs).Category == a.Category {
						right[string(c.rule)+kind]++
					}
				}
			}
		}
	}
	t.Log(right, "of", tried)
	if right["calibrated exact"] < tried || right["calibrated slipped"] < right["published slipped"] {
		t.Errorf("%v of %d", right, tried)
	}
}

func TestScore(t *testing.T) {
	items, _ := parse(t, "30 10 20 40", "A B C D", "")
	for answer, want := range map[string]float64{
		"B C A D": 1, "b,c,a,d": 1, "D A C B": 0.5, "C B A D": 0.8, "B C A": 0, "B C A E": 0, "A A A A": 0, "": 0, "10 20 30 40": 0,
	} {
		if got := items.Score(answer); got != want {
			t.Errorf("%q scores %v, want %v", answer, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("4 6 5 -2", "A D C x-y", "A-D x-y-c 4--2")
	f.Add("1,2,3", "", "(1,2),(2,3)")
	f.Fuzz(func(t *testing.T, weights, labels, comparisons string) {
		items, err := ParseItems(weights, labels)
		if err != nil {
			return
		}
		if score := items.Score(comparisons); !(score >= 0 && score <= 1) {
			t.Errorf("score %v", score)
		}
		if pairs, err := items.ParseComparisons(comparisons); err == nil {
			NewClassifier(items, Published, 0).Classify(pairs)
		}
	})
}

func BenchmarkCalibrate(b *testing.B) {
	for _, n := range []int{6, 10, MaxItems} {
		items := shuffled(rand.New(rand.NewPCG(4, 4)), n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				NewClassifier(items, Calibrated, 0)
			}
		})
	}
}
