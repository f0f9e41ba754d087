package fill

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// This file joins pieces and constants into whole outputs. A point is a place in
// each example's output, a piece leads from one point to another, and the best
// programs are the cheapest paths from the start to the end.

const (
	pathsKept = 8
	// scoutEffort chains are expanded for a first bound, then firstEffort, and
	// laterEffort more if no program within plainCost nats has been found.
	scoutEffort = 6
	firstEffort = 40
	laterEffort = 150
	plainCost   = 24
	// These bound one search and one assembly. Only very long or repetitive cells reach them.
	searchWork, assemblyWork = fit.WorkPerSecond / 2, 2_000_000
)

// scored is a program for one case, and its size plus its generality in nats.
type scored struct {
	body concat
	cost float64
}

// synthesise returns the likeliest programs that give every example, best first. One example always has a program.
func (l *learner) synthesise(examples []example, others sample) []scored {
	s := newSearch(l.budget.Share(searchWork), examples, others)
	best := s.programs(firstEffort)
	if len(best) == 0 || best[0].cost > plainCost {
		best = s.programs(laterEffort)
	}
	if len(best) == 0 || len(best[0].body) > 1 {
		best = append(best, s.itemwise()...)
	}
	if len(best) == 0 && len(examples) == 1 {
		return []scored{{concat{{text: examples[0].output}}, constantCost(examples[0].output, nil)}}
	}
	slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(a.cost, b.cost) })
	return best
}

func (s *search) programs(effort int) []scored {
	if len(s.visited) == 0 {
		s.assemble()
		s.run(scoutEffort)
		s.assemble()
	}
	s.run(effort)
	return s.assemble()
}

// assemble returns the best programs that the pieces found so far make, and tightens the bound.
func (s *search) assemble() []scored {
	a := assembler{search: s, memo: map[string][]*path{}, byFirstByte: map[byte][]*group{}}
	for _, g := range s.groups {
		a.byFirstByte[g.texts[0][0]] = append(a.byFirstByte[g.texts[0][0]], g)
	}
	var programs []scored
	for _, p := range a.from(make([]int, len(s.outputs)), false) {
		program := scored{cost: p.cost}
		for ; p.rest != nil; p = p.rest {
			program.body = append(program.body, p.piece)
		}
		programs, s.bound = append(programs, program), min(s.bound, program.cost+rivalMargin)
	}
	s.budget.Charge(5 * int64(a.work))
	return programs
}

type path struct {
	piece piece
	rest  *path // nil at the end, which has no piece
	cost  float64
}

type assembler struct {
	*search
	byFirstByte map[byte][]*group
	memo        map[string][]*path
	work        int
}

// from returns the cheapest paths from a point to the end.
func (a *assembler) from(point []int, afterConstant bool) []*path {
	key := []byte{0}
	if afterConstant {
		key[0] = 1
	}
	ended := 0
	for r, at := range point {
		if key = binary.AppendUvarint(key, uint64(at)); at == len(a.outputs[r]) {
			ended++
		}
	}
	if ended == len(point) {
		return []*path{{}}
	}
	paths, known := a.memo[string(key)]
	if a.work++; known || ended > 0 || a.work > assemblyWork {
		return paths
	}
	paths = a.piecesFrom(point)
	if !afterConstant {
		paths = a.constantsFrom(point, paths)
	}
	a.memo[string(key)] = paths
	return paths
}

func (a *assembler) piecesFrom(point []int) (paths []*path) {
	next := make([]int, len(point))
groups:
	for _, g := range a.byFirstByte[a.outputs[0][point[0]]] {
		for r, text := range g.texts {
			if a.work++; !strings.HasPrefix(a.outputs[r][point[r]:], text) {
				continue groups
			}
			next[r] = point[r] + len(text)
		}
		rests := a.from(next, false)
		for _, c := range g.pieces {
			paths = a.join(paths, c.piece, c.cost, next, rests)
		}
	}
	return paths
}

func (a *assembler) constantsFrom(point []int, paths []*path) []*path {
	next := slices.Clone(point)
	for first := a.outputs[0]; next[0] < len(first) && a.work <= assemblyWork; {
		_, size := utf8.DecodeRuneInString(first[next[0]:])
		char := first[next[0] : next[0]+size]
		for r, output := range a.outputs {
			if !strings.HasPrefix(output[next[r]:], char) {
				return paths
			}
			next[r] += size
		}
		if rests := a.from(next, true); len(rests) > 0 {
			text := first[point[0]:next[0]]
			a.work += len(text)
			paths = a.join(paths, piece{text: text}, constantCost(text, a.inputWords), next, rests)
		}
	}
	return paths
}

// join adds to paths those that are p, which ends at a point, and then one of rests.
func (a *assembler) join(paths []*path, p piece, cost float64, point []int, rests []*path) []*path {
	seam := splits(lastClass(a.outputs[0][:point[0]]), firstClass(a.outputs[0][point[0]:])) == 2
	for _, rest := range rests {
		a.work++
		total := cost + rest.cost
		// Half a word from a cell and half typed afresh is usually a coincidence.
		if seam && (p.text != "" || rest.piece.text != "") {
			total += seamCost
		} else if seam && a.copied(point[0]) {
			total += 2
		}
		at, _ := slices.BinarySearchFunc(paths, total, func(q *path, cost float64) int { return cmp.Or(cmp.Compare(q.cost, cost), -1) })
		if at < pathsKept {
			paths = slices.Insert(paths[:min(len(paths), pathsKept-1)], at, &path{p, rest, total})
		}
	}
	return paths
}

// copied reports whether the characters on both sides of a place in the first output stand together in its row.
func (a *assembler) copied(at int) bool {
	pair := strings.ToLower(a.outputs[0][at-1 : at+1])
	return slices.ContainsFunc(a.fragments, func(part string) bool { return strings.Contains(part, pair) })
}

var alnumRun = token{first: alnum, rest: alnum}

// constantCost is the size of literal text. A word that could have been copied from the row costs more.
func constantCost(text string, inputWords map[string]bool) float64 {
	cost := 1 + constantMarkCost*float64(utf8.RuneCountInString(text))
	for _, word := range (pattern{token: &alnumRun}).matches(text) {
		cost += constantWordCost
		for _, r := range word {
			if classOf(r) == digit {
				cost += constantDigitCost - constantMarkCost
			} else {
				cost += constantLetterCost - constantMarkCost
			}
		}
		if inputWords[strings.ToLower(word)] {
			cost += copiableWordCost
		}
	}
	return cost
}

// itemwise finds loops whose body has several pieces. It splits a cell and the
// output into equally many items, and takes each pair of items as an example.
func (s *search) itemwise() []scored {
	var programs []scored
	for column, cell := range s.rows[0] {
		for _, p := range punctuation(cell) {
			if p.text != "," && p.text != ";" && p.text != "|" {
				continue
			}
			for _, joint := range punctuation(s.outputs[0]) {
				loop := step{op: opEachField, pattern: p, text: joint.text}
				if examples, others, ok := s.itemExamples(column, &loop); ok && !s.budget.Spent() {
					for _, body := range newSearch(s.budget, examples, others).programs(firstEffort) {
						loop.body = body.body
						programs = append(programs, scored{concat{{column: column, steps: []step{loop}}}, body.cost + 4})
					}
				}
			}
		}
	}
	return programs
}

func (s *search) itemExamples(column int, loop *step) (examples []example, others sample, ok bool) {
	var rows [][]string
	for r, row := range s.rows {
		items := loop.items(row[column], loop.pattern.find(nil, row[column]))
		if r >= len(s.outputs) {
			rows = append(rows, slices.Collect(slices.Chunk(items, 1))...)
			continue
		}
		outputs := strings.Split(s.outputs[r], loop.text)
		if len(outputs) != len(items) || slices.Contains(outputs, "") {
			return nil, others, false
		}
		for i := range items {
			examples = append(examples, example{row: items[i : i+1], output: outputs[i]})
		}
	}
	return examples, sampleOf(rows), len(examples) > len(s.outputs)
}
