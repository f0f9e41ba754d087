package educe

// Score is how a model fares on some examples.
type Score struct {
	// Examples counts them all, and Right those that the model gets right.
	Examples int `json:"-"`
	Right    int `json:"-"`
	// With two classes, each example is in one of these five counts. An example
	// is undecided if its proof ran out of steps, and then it is never right.
	TP        int `json:"tp"`
	FN        int `json:"fn"`
	TN        int `json:"tn"`
	FP        int `json:"fp"`
	Undecided int `json:"undecided"`
	// The rates run from 0 to 1, and are 0 where there is nothing to divide by.
	Accuracy  float64 `json:"accuracy"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`

	// Confusion is nil unless the examples are the rows of a table.
	Confusion *Confusion `json:"-"`
	// Regression is nil unless the model predicts a number. Only Examples is then set beside it.
	Regression *Regression `json:"regression,omitempty"`

	Rules    []RuleScore `json:"-"`
	Mistakes Mistakes    `json:"-"`
	Warnings []Message   `json:"-"`
}

// RuleScore counts the examples that one rule covers, rightly and wrongly.
// An example that several rules cover counts for each.
type RuleScore struct {
	Text  string `json:"text"`
	Right int    `json:"right"`
	Wrong int    `json:"wrong"`
	// Helper is set for a rule that only other rules call. It has no counts.
	Helper bool `json:"helper,omitempty"`
}

// Mistakes lists the first hundred examples of each sort that a model does not get right.
type Mistakes struct {
	Missed    []string `json:"missed"`  // positives not covered
	Covered   []string `json:"covered"` // negatives covered
	Undecided []string `json:"undecided"`
}

const listedMistakes = 100

// rated returns s with its rates worked out from its counts.
func (s Score) rated() Score {
	ratio := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	s.Accuracy = ratio(s.Right, s.Examples)
	s.Precision = ratio(s.TP, s.TP+s.FP)
	s.Recall = ratio(s.TP, s.TP+s.FN)
	s.F1 = ratio(2*s.TP, 2*s.TP+s.FP+s.FN)
	return s
}

// plus pools the counts of two scores.
func (s Score) plus(t Score) Score {
	return Score{
		Examples: s.Examples + t.Examples, Right: s.Right + t.Right,
		TP: s.TP + t.TP, FN: s.FN + t.FN, TN: s.TN + t.TN, FP: s.FP + t.FP, Undecided: s.Undecided + t.Undecided,
	}.rated()
}
