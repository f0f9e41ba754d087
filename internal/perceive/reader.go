package perceive

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/nn"
	"github.com/educe-ilp/educe/internal/prove"
)

// Shows is the predicate by which rules see a percept: shows(Percept, Symbol).
const Shows = "shows"

// Reader tells which symbol a percept shows.
type Reader struct {
	net    *nn.Network
	images bool
	// Symbols holds the alternatives. Several outputs of the network may stand
	// for one symbol, such as the ways to write a digit.
	Symbols  []logic.Term
	symbolOf []int
}

// Distributions returns the probability of each symbol, for each of these percepts in turn.
func (r *Reader) Distributions(s *Set, rows []int) []float32 {
	out := make([]float32, 0, len(rows)*len(r.Symbols))
	pass := r.net.NewPass(1)
	var input []float32
	for batch := range slices.Chunk(rows, batchSize) {
		input = input[:0]
		for _, row := range batch {
			input = append(input, s.Row(row)...)
		}
		outputs := pass.Forward(input)
		nn.Softmax(outputs, len(r.symbolOf))
		out = pooled(out, outputs, r.symbolOf, len(r.Symbols))
	}
	return out
}

// pooled appends to out the total of each group, for each row of outputs.
func pooled(out, outputs []float32, groupOf []int, groups int) []float32 {
	for row := range slices.Chunk(outputs, len(groupOf)) {
		out = append(out, make([]float32, groups)...)
		for output, p := range row {
			out[len(out)-groups+groupOf[output]] += p
		}
	}
	return out
}

// negligible is the probability below which a symbol is left out of the facts.
const negligible = 1e-4

// Facts returns a choice among shows/2 facts for each percept of s. The choices are numbered from first.
func (r *Reader) Facts(s *Set, values *prove.Values, first int) ([]chance.Fact, error) {
	if s.Images != r.images || s.Width != r.net.Sizes[0] {
		return nil, fmt.Errorf("the model's network reads %s, and %s holds %s", describe(r.images, r.net.Sizes[0]), s.Source, describe(s.Images, s.Width))
	}
	var facts []chance.Fact
	all, shows := r.Distributions(s, count(len(s.Names))), values.Atom(Shows)
	for i, name := range s.Names {
		from := 0.0
		for symbol, p := range all[i*len(r.Symbols):][:len(r.Symbols)] {
			if p >= negligible {
				atom, to := values.Compound(shows, values.Intern(name), values.Intern(r.Symbols[symbol])), min(1, from+float64(p))
				facts, from = append(facts, chance.Fact{Atom: atom, Choice: first + i, From: from, To: to}), to
			}
		}
	}
	return facts, nil
}

func describe(images bool, width int) string {
	if images {
		return "images"
	}
	return fmt.Sprintf("vectors of %d numbers", width)
}

// formatVersion is that of the note that holds a Reader. docs/gradient.md describes it.
const formatVersion = 1

// Note returns r as a term for a program's notes.
func (r *Reader) Note() logic.Term {
	var sizes, symbols []logic.Term
	for _, size := range r.net.Sizes {
		sizes = append(sizes, logic.Int(size))
	}
	for _, symbol := range r.symbolOf {
		symbols = append(symbols, r.Symbols[symbol])
	}
	input := logic.Atom("vectors")
	if r.images {
		input = "images"
	}
	weights, _ := binary.Append(nil, binary.LittleEndian, r.net.Weights) // cannot fail on floats
	return logic.New("network", logic.Int(formatVersion), input, logic.List(sizes...), logic.List(symbols...),
		logic.String(base64.StdEncoding.EncodeToString(weights)))
}

// ReaderOf returns the Reader in a program's notes, or nil if there is none.
func ReaderOf(p logic.Program) (*Reader, error) {
	for _, note := range p.Notes {
		if pred, _ := logic.PredOf(note); pred.Name == "network" && pred.Arity > 0 {
			return parseNote(logic.Args(note))
		}
	}
	return nil, nil
}

func parseNote(args []logic.Term) (*Reader, error) {
	damaged := errors.New("the network in this model is damaged; learn the model again")
	if args[0] != logic.Int(formatVersion) {
		return nil, fmt.Errorf("the network in this model is in format %.20s, and this educe reads %d; upgrade educe", logic.Format(args[0]), formatVersion)
	} else if len(args) != 5 {
		return nil, damaged
	}
	r := &Reader{net: &nn.Network{}, images: args[1] == logic.Atom("images")}
	sizes, _ := logic.Items(args[2])
	for _, size := range sizes {
		n, _ := size.(logic.Int)
		if n < 1 || n > 1<<20 {
			return nil, damaged
		}
		r.net.Sizes = append(r.net.Sizes, int(n))
	}
	symbols, _ := logic.Items(args[3])
	text, _ := args[4].(logic.String)
	weights, err := base64.StdEncoding.DecodeString(string(text))
	if err != nil || len(sizes) < 2 || len(symbols) != r.net.Sizes[len(sizes)-1] || len(weights) != 4*nn.WeightCount(r.net.Sizes) {
		return nil, damaged
	}
	r.net.Weights = make([]float32, len(weights)/4)
	_, err = binary.Decode(weights, binary.LittleEndian, r.net.Weights)
	if err != nil || slices.ContainsFunc(r.net.Weights, func(w float32) bool { return !(math.Abs(float64(w)) < 1e15) }) {
		return nil, damaged
	}
	r.Symbols, r.symbolOf = distinct(symbols)
	return r, nil
}

// distinct returns the different terms, and the place of each term among them.
func distinct(terms []logic.Term) (different []logic.Term, places []int) {
	place := map[string]int{}
	for _, t := range terms {
		text := logic.Format(t)
		if _, seen := place[text]; !seen {
			place[text], different = len(different), append(different, t)
		}
		places = append(places, place[text])
	}
	return different, places
}
