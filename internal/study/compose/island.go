package compose

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
)

// walkForm is the kind of explanation of both published studies: the program's steps, in pictures.
const walkForm = "proof"

// The Island Game has, for each depth of win, so many boards in each test and in training.
const (
	islandDepths   = 3
	islandTests    = 5
	islandTraining = 3
)

// island follows Ai, Muggleton, Hocquette, Gromowski and Schmid (2021), on boards of its own. The keys come from
// playing each game out. A post-test board is a pre-test board turned or mirrored, which the islands hide.
func (m *maker) island(r runner) (*Result, error) {
	const choose = "You play Blue. Which free territory makes sure that you win?"
	pre := design.Block{Name: "pre-test", Phase: record.Pre, Title: "Part 1: first games", Text: islandPreText, Help: islandRules, Question: choose}
	train := design.Block{Name: "training", Phase: record.Train, Title: "Part 2: learning", Text: islandTrainText, Help: islandRules, FeedbackSeconds: 120,
		Question: "You play Blue. Which of the two territories with a star makes sure that you win?"}
	post := design.Block{Name: "post-test", Phase: record.Post, Title: "Part 3: test", Text: islandPostText, Help: islandRules, Question: choose}
	written := design.Block{Name: "reasons", Phase: record.Written, Title: "Part 4: in your own words", Question: "Why did you choose it? Explain it as you would to a friend who is learning the game."}
	for depth := 1; depth <= islandDepths; depth++ {
		g, err := newGame(r, depth)
		if err != nil {
			return nil, err
		}
		m.Concepts = append(m.Concepts, g.Concept)
		boards := puzzles(depth)
		shuffle(m.random, boards)
		images := make([][]board, len(boards))
		for i, b := range boards {
			images[i] = b.images()
			shuffle(m.random, images[i])
		}
		next := func(i int) (b board) {
			i %= len(images)
			b, images[i] = images[i][0], images[i][1:]
			return b
		}
		for i := range islandTests {
			pre.Items, post.Items = append(pre.Items, g.item(next(i), record.Pre, i)), append(post.Items, g.item(next(i), record.Post, i))
			if i < 2 {
				id := post.Items[len(post.Items)-1].ID
				written.Items = append(written.Items, design.Item{ID: id + "-reasons", Concept: g.Name, About: id})
			}
		}
		for i := range islandTraining {
			item, err := m.lesson(g, g.item(next(islandTests+i), record.Train, i))
			if err != nil {
				return nil, err
			}
			train.Items = append(train.Items, item)
		}
	}
	pre.Items, post.Items = slices.Insert(pre.Items, 8, attentionCheck(1)), slices.Insert(post.Items, 8, attentionCheck(2))
	m.Title, m.Forms = "The Island Game", []string{walkForm}
	m.Blocks = []design.Block{{Name: "rules", Title: "How to play", Text: islandRules, Practice: true}, pre, train, post, written, background()}
	m.cross([]string{""})
	return &m.Result, nil
}

// game is the rule for winning in some number of moves.
type game struct {
	design.Concept
	depth  int
	values *prove.Values
	walk   func(logic.Term) ([]logic.Term, bool)
	// ignoring runs the rule without each of its conditions.
	ignoring []*prove.Machine
}

func newGame(r runner, depth int) (*game, error) {
	target := logic.Pred{Name: logic.Atom(fmt.Sprintf("win_%d", depth)), Arity: 2}
	if !r.defines(target) {
		return nil, fmt.Errorf("the Island Game needs a rule for %v, such as is learned from examples/noughts-and-crosses", target)
	}
	g := &game{Concept: design.Concept{Name: string(target.Name)}, depth: depth, values: r.Task.Background.Values, walk: r.walker()}
	for _, c := range r.conditions(target) {
		if side, n, ok := pairsTest(c.Term); ok && side == 'x' && n == 0 {
			g.Conditions = append(g.Conditions, "the opponent blocks your pair")
		} else if ok {
			g.Conditions = append(g.Conditions, map[byte]string{'x': "you have ", 'o': "the opponent has "}[side]+pairs(n))
		} else if _, ok := logic.Match(c.Term, "won", 1); ok {
			g.Conditions = append(g.Conditions, "you complete a triplet")
		} else {
			continue
		}
		g.ignoring = append(g.ignoring, r.without(c))
	}
	return g, nil
}

// pairsTest reads a goal number_of_pairs(_, Side, N).
func pairsTest(goal logic.Term) (side byte, n int, ok bool) {
	args, ok := logic.Match(goal, "number_of_pairs", 3)
	if !ok || args[1] != logic.Atom("x") && args[1] != logic.Atom("o") {
		return 0, 0, false
	}
	count, ok := args[2].(logic.Int)
	return args[1].(logic.Atom)[0], int(count), ok
}

func pairs(n int) string {
	if n < 0 || n > 3 {
		return strconv.Itoa(n) + " pairs"
	}
	return []string{"no pair", "one pair", "two pairs", "three pairs"}[n]
}

// goal says that taking a cell wins.
func (g *game) goal(b board, cell int) logic.Term {
	state := func(side logic.Atom, b board) logic.Term {
		marks := make([]logic.Term, len(b))
		for i := range b {
			marks[i] = logic.Atom(b[i : i+1])
		}
		return logic.New("s", side, logic.New("b", marks...))
	}
	return logic.New(logic.Atom(g.Name), state("x", b), state("o", b.with(cell, 'x')))
}

func (g *game) item(b board, phase record.Phase, i int) design.Item {
	c := candidate{Item: design.Item{ID: fmt.Sprintf("%s-%s-%d", g.Name, phase, i+1), Concept: g.Name, Display: design.Display{Board: string(b)}}}
	for _, cell := range b.winning(g.depth) {
		c.Key = append(c.Key, strconv.Itoa(cell))
	}
	for n, machine := range g.ignoring {
		for _, cell := range b.free() {
			if machine.Prove(g.values.Intern(g.goal(b, cell))) == prove.True {
				c.trap(n, strconv.Itoa(cell))
			}
		}
	}
	return c.Item
}

// lesson narrows an item to a winning move and the nearest miss, and explains both.
func (m *maker) lesson(g *game, item design.Item) (design.Item, error) {
	b := board(item.Board)
	cells := b.free()
	shuffle(m.random, cells)
	var right, wrong string
	var proof, miss []logic.Term
	for _, cell := range cells {
		move := strconv.Itoa(cell)
		switch calls, holds := g.walk(g.goal(b, cell)); {
		case holds && slices.Contains(item.Key, move):
			right, proof = move, calls
		case !holds && !slices.Contains(item.Key, move) && len(calls) > len(miss):
			wrong, miss = move, calls
		}
	}
	if right == "" || wrong == "" {
		return item, fmt.Errorf("on the board %s, the rule for %s tells no winning move from a losing one; the Island Game needs a right rule, and the task in examples/noughts-and-crosses", b, g.Name)
	}
	traps := map[int]design.List{}
	for n, answers := range item.Traps {
		if slices.Contains(answers, wrong) {
			traps[n] = design.List{wrong}
		}
	}
	item.Key, item.Options, item.Traps = design.List{right}, design.List{min(right, wrong), max(right, wrong)}, traps
	good, errGood := islandFrames(b, proof, true)
	bad, errBad := islandFrames(b, miss, false)
	headline := "To win, follow these steps: " + english.Series(g.Conditions, "and") + "."
	item.Explanations = map[string]*design.Explanation{walkForm: {
		Explanation: explain.Explanation{Headline: headline},
		Walks:       []design.Walk{{Title: "Why the right move wins", Right: true, Frames: good}, {Title: "Why the other move does not", Frames: bad}},
	}}
	return item, errors.Join(errGood, errBad)
}

// islandFrames draws a board for each move in a proof, with a sentence for each test of it.
func islandFrames(b board, calls []logic.Term, holds bool) ([]design.Frame, error) {
	var frames []design.Frame
	for i, call := range calls {
		fails := !holds && i == len(calls)-1
		side, n, isPairs := pairsTest(call)
		_, isWon := logic.Match(call, "won", 1)
		var sentence string
		var held []line
		switch args, isMove := logic.Match(call, "move", 2); {
		case isMove && !fails:
			after := boardIn(args[1])
			cell := slices.IndexFunc(b.free(), func(cell int) bool { return after == b.with(cell, 'x') || after == b.with(cell, 'o') })
			if cell < 0 {
				return nil, errors.New("the Island Game cannot draw a rule that goes back on a move")
			}
			cell = b.free()[cell]
			b, frames = after, append(frames, design.Frame{Board: string(after), Marked: []int{cell}, Text: takes(after[cell], cell)})
			continue
		case isWon && frames != nil:
			if sentence, held = "That makes no triplet.", b.held('x', 3); len(held) > 0 {
				sentence = "That makes a triplet: " + namesOf(held) + "."
			}
		case isPairs && frames != nil:
			held = b.held(side, 2)
			if sentence = map[byte]string{'x': "You have ", 'o': "Orange has "}[side] + pairs(len(held)); len(held) > 0 {
				sentence += " (" + namesOf(held) + ")"
			}
			if fails {
				sentence += ", where the rule needs " + pairs(n)
			}
			sentence += "."
		default:
			return nil, fmt.Errorf("the Island Game cannot draw the step %s; it knows move/2, then won/1 and number_of_pairs/3", logic.Format(call))
		}
		if frame := &frames[len(frames)-1]; !strings.Contains(frame.Text, sentence) {
			frame.Text, frame.Fails = frame.Text+" "+sentence, fails
			for _, l := range held {
				frame.Marked = append(frame.Marked, l.cells...)
			}
			frame.Marked = slices.Compact(slices.Sorted(slices.Values(frame.Marked)))
		}
	}
	return frames, nil
}

// boardIn returns the board of a state s(Side, b(...)).
func boardIn(state logic.Term) (b board) {
	if args, ok := logic.Match(state, "s", 2); ok {
		for _, mark := range logic.Args(args[1]) {
			b += board(logic.Format(mark))
		}
	}
	return b
}

func takes(side byte, cell int) string {
	// The first two lines through a cell are its island and its column.
	through := slices.DeleteFunc(lines(), func(l line) bool { return !slices.Contains(l.cells, cell) })
	return fmt.Sprintf("%s the %s of %s.", map[byte]string{'x': "You take", 'o': "Orange takes"}[side], through[1].name, through[0].name)
}

func namesOf(held []line) string {
	names := make([]string, len(held))
	for i, l := range held {
		names[i] = l.name
	}
	return english.Series(names, "and")
}

// background asks about the person. Each question has a way to decline it.
func background() design.Block {
	ask := func(id, question string, options ...string) design.Item {
		return design.Item{ID: id, Display: design.Display{Question: question, Options: append(options, "I prefer not to say")}}
	}
	return design.Block{Name: "background", Phase: record.Written, Title: "About you", Items: []design.Item{
		ask("age", "How old are you?", "18 to 24", "25 to 34", "35 to 49", "50 or older"),
		ask("programming", "Have you studied computer programming?", "No", "A little", "Yes, for a year or more"),
	}}
}
