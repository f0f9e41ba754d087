package decision

import "github.com/educe-ilp/educe/internal/table"

// Tally counts verdicts against the truth.
type Tally struct {
	// Classes are those of the target, then any others that were met.
	Classes []string
	// Counts is indexed by the true class, then the predicted one.
	Counts [][]int
	// Unanswered counts the rows that no rule fits.
	Unanswered int

	right, wrong []int // by rule
	target       table.Field
	index        map[string]int // by spelling and by key
}

// maxClasses bounds a Tally. Any further classes are counted as one.
const maxClasses = 2000

// NewTally starts a count for this target.
func NewTally(target table.Field) *Tally {
	t := &Tally{target: target, index: map[string]int{}}
	for _, class := range target.Levels {
		t.Index(class)
	}
	return t
}

// Index returns the place of a class in Classes, adding it if it is new.
func (t *Tally) Index(class string) int {
	i, ok := t.index[class]
	if ok {
		return i
	}
	key := t.target.Key(class)
	if i, ok = t.index[key]; !ok {
		if i = len(t.Classes); i == maxClasses {
			return i - 1
		}
		t.Classes, t.Counts = append(t.Classes, class), append(t.Counts, make([]int, i))
		for k := range t.Counts {
			t.Counts[k] = append(t.Counts[k], 0)
		}
	}
	t.index[class], t.index[key] = i, i
	return i
}

// Add counts the rows whose truth is known.
func (t *Tally) Add(verdicts []Verdict, truth *table.Column) {
	for row, v := range verdicts {
		if !truth.IsMissing(row) {
			t.Count(v, truth.Text(row), 1)
		}
	}
}

// Count adds n rows that have one verdict and one true class.
func (t *Tally) Count(v Verdict, class string, n int) {
	if v.Rule == NoRule {
		t.Unanswered += n
		return
	}
	for len(t.right) <= v.Rule {
		t.right, t.wrong = append(t.right, 0), append(t.wrong, 0)
	}
	actual, predicted := t.Index(class), t.Index(v.Class)
	if t.Counts[actual][predicted] += n; actual == predicted {
		t.right[v.Rule] += n
	} else {
		t.wrong[v.Rule] += n
	}
}

// Totals returns how many rows were right, and how many were counted.
func (t *Tally) Totals() (right, all int) {
	all = t.Unanswered
	for rule, n := range t.right {
		right, all = right+n, all+n+t.wrong[rule]
	}
	return right, all
}

// Accuracy returns the share of rows that were right, or 0 of none.
func (t *Tally) Accuracy() float64 {
	right, all := t.Totals()
	return float64(right) / float64(max(all, 1))
}

// Of returns how many rows are of a class and predicted so, how many are of it, and how many are predicted so.
func (t *Tally) Of(class string) (both, actual, predicted int) {
	i := t.Index(class)
	for k := range t.Counts {
		actual, predicted = actual+t.Counts[i][k], predicted+t.Counts[k][i]
	}
	return t.Counts[i][i], actual, predicted
}

// OfRule returns how many rows a rule got right and wrong.
func (t *Tally) OfRule(rule int) (right, wrong int) {
	if rule >= len(t.right) {
		return 0, 0
	}
	return t.right[rule], t.wrong[rule]
}

// Baseline returns the commonest class, and the accuracy of always giving it.
func (t *Tally) Baseline() (class string, accuracy float64) {
	most := -1
	for _, c := range t.Classes {
		if _, actual, _ := t.Of(c); actual > most {
			class, most = c, actual
		}
	}
	_, all := t.Totals()
	return class, float64(most) / float64(max(all, 1))
}

// Tally counts the verdicts of l on the rows of t.
func (l List) Tally(t *table.Table, truth *table.Column) *Tally {
	tally := NewTally(truth.Field)
	tally.Add(l.Predict(t), truth)
	return tally
}
