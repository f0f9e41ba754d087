package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
)

// fruit follows Ai, Langer, Muggleton and Schmid (2023), on fruit and puzzles of its own. Only merging is explained.
func (m *maker) fruit(r runner) (*Result, error) {
	for _, name := range []logic.Atom{"merger", "sorter"} {
		target := logic.Pred{Name: name, Arity: 2}
		if !r.defines(target) {
			return nil, fmt.Errorf("the fruit study needs a rule for %v, such as is learned from examples/merge-sort", target)
		}
		m.Concepts = append(m.Concepts, design.Concept{Name: string(name)})
	}
	m.Concepts[0].Conditions = []string{"compare the lightest fruit of each box", "add the rest when one box is empty"}
	m.Concepts[1].Conditions = []string{"merge two ordered groups into one", "repeat until a single group is left"}

	const star, diamond, order = "Blue star", "Purple diamond", "Put all the fruit in order, from the lightest to the heaviest."
	mergeTrain := design.Block{Name: "merge training", Phase: record.Train, Title: star + ": learning", Text: mergeTrainText, Help: balanceHelp,
		Question: "Which row has all the fruit in order, from the lightest to the heaviest?", Seconds: 90, FeedbackSeconds: 60, Items: m.baskets("merger", record.Train, 2, 4, 4, 7, 7, 7)}
	mergeTest := design.Block{Name: "merge test", Phase: record.Post, Title: star + ": test", Text: mergeTestText, Help: balanceHelp,
		Question: order, Seconds: 90, Items: append(m.baskets("merger", record.Post, 5, 5, 6, 7, 7), attentionCheck(1))}
	sortTrain := design.Block{Name: "sort training", Phase: record.Train, Title: diamond + ": learning", Text: sortTrainText, Help: balanceHelp,
		Question: order, Seconds: 300, FeedbackSeconds: 60, Items: m.baskets("sorter", record.Train, 6, 7, 8, 10)}
	sortTest := design.Block{Name: "sort test", Phase: record.Post, Title: diamond + ": test", Text: sortTestText, Help: balanceHelp,
		Question: order, Seconds: 300, Items: slices.Insert(m.baskets("sorter", record.Post, 6, 6, 7, 7, 8, 10, 10, 10), 4, attentionCheck(2))}
	walk := r.walker()
	for i := range mergeTrain.Items {
		item := &mergeTrain.Items[i]
		calls, err := robot(walk, item)
		if err != nil {
			return nil, err
		}
		m.explainMerge(item, calls)
	}
	for i := range sortTrain.Items {
		item := &sortTrain.Items[i]
		calls, err := robot(walk, item)
		if err != nil {
			return nil, err
		}
		item.Robot = len(slices.DeleteFunc(calls, func(call logic.Term) bool { return !compares(call) }))
	}
	ask := func(id, concept, question string) design.Item {
		return design.Item{ID: id, Concept: concept, Display: design.Display{Question: question}}
	}
	m.Blocks = []design.Block{
		{Name: "puzzles", Phase: design.Aptitude, Title: "Puzzles", Text: aptitudeText, Question: "What belongs in the place of the question mark?", Seconds: 30, Items: m.matrices()},
		mergeTrain, mergeTest, sortTrain, {Name: "break", Title: "A break", Text: breakText}, sortTest,
		{Name: "methods", Phase: record.Written, Title: "In your own words", Items: []design.Item{
			ask("merger-method", "merger", "How did you do the blue star, with its two boxes? Explain it as you would to a friend."),
			ask("sorter-method", "sorter", "How did you do the purple diamond, with its pile of fruit? Explain it as you would to a friend."),
			ask("change", "", "Did your way of doing the purple diamond change as you went on? If so, how?"),
			ask("transfer", "", "Did what you learned in one task help you in the other? If so, how?"),
		}},
		background(),
	}
	names := m.blockNames()
	m.Study.Orders = map[string]design.List{"merge first": names, "sort first": slices.Concat(names[:1], names[3:4], names[1:3], names[4:])}
	m.Title, m.Forms, m.Exclude.AptitudeDeviations = "Putting fruit in order", []string{walkForm}, 1
	m.cross([]string{"merge first", "sort first"})
	return &m.Result, nil
}

// baskets makes an item for each number of fruit. To merge, they come in two boxes.
func (m *maker) baskets(concept string, phase record.Phase, sizes ...int) []design.Item {
	var items []design.Item
	for i, n := range sizes {
		item := design.Item{ID: fmt.Sprintf("%s-%s-%d", concept, phase, i+1), Concept: concept}
		for j, letter := range m.random.Perm(n) {
			item.Fruit, item.Weights = append(item.Fruit, string(rune('A'+letter))), append(item.Weights, float64(j+1))
		}
		// The fruit as shown, read in either direction or box by box, are never the answer.
		for half := (n + 1) / 2; slices.IsSorted(item.Weights) || n > 2 && slices.Min(item.Weights[:half]) > slices.Max(item.Weights[half:]); {
			if shuffle(m.random, item.Weights); concept == "merger" {
				item.Runs = []int{half, n - half}
				slices.Sort(item.Weights[:half])
				slices.Sort(item.Weights[half:])
			}
		}
		items = append(items, item)
	}
	return items
}

func compares(call logic.Term) bool {
	_, ok := logic.Match(call, "compare_nums", 2)
	return ok
}

// robot runs the learned program on an item, and returns its actions if it gets the order right.
func robot(walk func(logic.Term) ([]logic.Term, bool), item *design.Item) ([]logic.Term, error) {
	list := func(weights ...float64) logic.Term {
		numbers := make([]logic.Term, len(weights))
		for i, w := range weights {
			numbers[i] = logic.Int(w)
		}
		return logic.List(numbers...)
	}
	var runs []logic.Term
	free, made := logic.Anonymous, logic.List(list(slices.Sorted(slices.Values(item.Weights))...))
	end := logic.New("state", made, free, free, free, free)
	if item.Runs != nil {
		runs, end = []logic.Term{list(item.Weights[:item.Runs[0]]...), list(item.Weights[item.Runs[0]:]...)}, logic.New("state", free, free, free, made, free)
	} else {
		for _, w := range item.Weights {
			runs = append(runs, list(w))
		}
	}
	calls, holds := walk(logic.New(logic.Atom(item.Concept), logic.New("state", logic.List(runs...), logic.Nil, logic.Nil, logic.Nil, logic.Int(0)), end))
	if !holds {
		return nil, fmt.Errorf("the rule for %s does not put %v in order; the fruit study needs a right rule, and the task in examples/merge-sort", item.Concept, item.Weights)
	}
	return calls, nil
}

// explainMerge gives a sentence for each of the robot's weighings, and makes a wrong option that goes against one of them.
func (m *maker) explainMerge(item *design.Item, calls []logic.Term) {
	right := strings.Fields(item.Right()[0])
	front := func(bag logic.Term) string {
		weights, _ := logic.Items(bag)
		weight, _ := weights[0].(logic.Int)
		return right[weight-1]
	}
	var frames []design.Frame
	var swaps []int
	heavier := map[int]string{}
	for _, call := range calls {
		if n := len(frames); compares(call) {
			state := logic.Args(logic.Args(call)[0])
			if heavier[n] = front(state[1]); heavier[n] == right[n] {
				heavier[n] = front(state[2])
			}
			if heavier[n] == right[n+1] {
				swaps = append(swaps, n)
			}
			frames = append(frames, design.Frame{Text: fmt.Sprintf("Weigh %s against %s. %s is lighter, so it comes next.", front(state[1]), front(state[2]), right[n]), Made: right[:n+1]})
		}
	}
	frames = append(frames, design.Frame{Text: "One box is now empty, so the rest of the other follows with no weighing.", Made: right})

	at := swaps[m.random.IntN(len(swaps))]
	wrong := slices.Clone(right)
	wrong[at], wrong[at+1] = wrong[at+1], wrong[at]
	item.Key = design.List{strings.Join(right, " ")}
	item.Options = design.List{item.Key[0], strings.Join(wrong, " ")}
	shuffle(m.random, item.Options)
	slip := design.Frame{Text: fmt.Sprintf("It takes %s too early. %s is lighter, so %[2]s should come next.", heavier[at], right[at]), Fails: true, Made: wrong[:at+1]}
	item.Explanations = map[string]*design.Explanation{walkForm: {
		Explanation: explain.Explanation{Headline: "Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty."},
		Walks:       []design.Walk{{Title: "How the right row is made", Right: true, Frames: frames}, {Title: "Where the other row goes wrong", Frames: []design.Frame{slip}}},
	}}
}

// matrices makes puzzles in which shape, number and filling each follow a pattern along the rows and columns.
func (m *maker) matrices() []design.Item {
	shapes := [3][2]string{{"●", "○"}, {"■", "□"}, {"▲", "△"}}
	var items []design.Item
	// Each feature changes by so much from row to row and from column to column. The later puzzles change more.
	for i, p := range [][6]int{
		{1, 0, 0, 1, 0, 0}, {0, 1, 1, 0, 0, 0}, {1, 1, 0, 0, 1, 0}, {1, 1, 0, 1, 0, 0}, {1, 0, 1, 2, 0, 1},
		{1, 2, 1, 1, 0, 0}, {2, 1, 0, 2, 1, 1}, {1, 1, 2, 1, 1, 0}, {1, 2, 2, 2, 0, 1}, {2, 2, 1, 2, 1, 1},
	} {
		shape, number, filling := m.random.IntN(3), m.random.IntN(3), m.random.IntN(2)
		cell := func(row, column int, off [3]int) string {
			return strings.Repeat(shapes[(shape+p[0]*row+p[1]*column+off[0])%3][(filling+p[4]*row+p[5]*column+off[2])%2], 1+(number+p[2]*row+p[3]*column+off[1])%3)
		}
		item := design.Item{ID: fmt.Sprintf("puzzle-%d", i+1), Key: design.List{cell(2, 2, [3]int{})}}
		for row := range 3 {
			item.Table = append(item.Table, design.List{cell(row, 0, [3]int{}), cell(row, 1, [3]int{}), cell(row, 2, [3]int{})})
		}
		item.Table[2][2] = "?"
		// Every value of a feature is in two of the options, so the options alone give nothing away.
		for _, off := range [][3]int{{0, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}} {
			item.Options = append(item.Options, cell(2, 2, off))
		}
		shuffle(m.random, item.Options)
		items = append(items, item)
	}
	return items
}
