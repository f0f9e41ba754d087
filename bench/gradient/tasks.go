package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The paper's 19 distinct symbolic tasks. Each generates worlds of any size, and
// labels them by a Go function, which owes nothing to the prover.

// atom is a predicate's name and its arguments.
type atom []string

// world is some facts, and a label for every atom of the target over its constants.
type world struct {
	facts    []atom
	pos, neg []atom
}

// builder makes one world. Its constants are numbers, with a prefix that is the world's own.
type builder struct {
	*rand.Rand
	world
	prefix string
	n      int
	// paper, if not nil, gives what would otherwise be random.
	paper *paperWorld
}

type relation func(x, y int) bool

func (b *builder) atom(name string, args ...int) atom {
	a := atom{name}
	for _, arg := range args {
		a = append(a, fmt.Sprint(b.prefix, arg))
	}
	return a
}

func (b *builder) fact(name string, args ...int) { b.facts = append(b.facts, b.atom(name, args...)) }

// give states a relation as facts.
func (b *builder) give(name string, holds relation) relation {
	for x := range b.n {
		for y := range b.n {
			if holds(x, y) {
				b.fact(name, x, y)
			}
		}
	}
	return holds
}

func (b *builder) label(holds bool, args ...int) {
	if holds {
		b.pos = append(b.pos, b.atom("target", args...))
	} else {
		b.neg = append(b.neg, b.atom("target", args...))
	}
}

func (b *builder) unary(holds func(x int) bool) {
	for x := range b.n {
		b.label(holds(x), x)
	}
}

func (b *builder) binary(holds relation) {
	for x := range b.n {
		for y := range b.n {
			b.label(holds(x, y), x, y)
		}
	}
}

func (b *builder) some(holds func(z int) bool) bool {
	for z := range b.n {
		if holds(z) {
			return true
		}
	}
	return false
}

func (b *builder) chain(p, q relation) relation {
	return func(x, y int) bool { return b.some(func(z int) bool { return p(x, z) && q(z, y) }) }
}

func (b *builder) closure(r relation) relation {
	reach := make([]bool, b.n*b.n)
	var visit func(from, at int)
	visit = func(from, at int) {
		for next := range b.n {
			if r(at, next) && !reach[from*b.n+next] {
				reach[from*b.n+next] = true
				visit(from, next)
			}
		}
	}
	for from := range b.n {
		visit(from, from)
	}
	return func(x, y int) bool { return reach[x*b.n+y] }
}

func (b *builder) numbers() {
	b.fact("zero", 0)
	b.give("succ", plus(1))
}

func plus(k int) relation { return func(x, y int) bool { return y == x+k } }

// graph gives a random relation with this many edges from a node, on average.
func (b *builder) graph(name string, degree float64) relation {
	if b.paper != nil {
		return b.give(name, b.paper.relation(name))
	}
	edges := make([]bool, b.n*b.n)
	for i := range edges {
		edges[i] = i/b.n != i%b.n && b.Float64() < degree/float64(b.n-1)
	}
	return b.give(name, func(x, y int) bool { return edges[x*b.n+y] })
}

// colours gives each node one of two colours, and reports which are red.
func (b *builder) colours() []bool {
	red, green := b.n, b.n+1
	b.fact("red", red)
	b.fact("green", green)
	isRed := make([]bool, b.n)
	for x := range isRed {
		colour := red + b.IntN(2)
		if b.paper != nil {
			colour = green - strings.Count(b.paper.relations["red"], string(rune('a'+x)))
		}
		isRed[x] = colour == red
		b.fact("colour", x, colour)
	}
	return isRed
}

// family is a random family tree, in which every couple has a child.
type family struct {
	father, mother, parent, husband, brother, sister, daughter relation
}

func (b *builder) family() family {
	if p := b.paper; p != nil {
		father, mother := p.relation("father"), p.relation("mother")
		parent := func(x, y int) bool { return father(x, y) || mother(x, y) }
		return family{father: father, mother: mother, parent: parent, brother: p.relation("brother"), sister: p.relation("sister")}
	}
	type person struct {
		male, married  bool
		father, mother int
	}
	var people []person
	add := func(male bool, father, mother int) int {
		people = append(people, person{male: male, father: father, mother: mother})
		return len(people) - 1
	}
	for add(true, -1, -1); len(people) < b.n; {
		one := len(people) - 1 - b.IntN(min(4, len(people)))
		if people[one].married {
			continue
		}
		father, mother := one, add(!people[one].male, -1, -1)
		if !people[one].male {
			father, mother = mother, father
		}
		people[father].married, people[mother].married = true, true
		for range 1 + b.IntN(3) {
			add(b.IntN(2) == 0, father, mother)
		}
	}
	b.n = len(people)
	var f family
	f.father = func(x, y int) bool { return people[y].father == x }
	f.mother = func(x, y int) bool { return people[y].mother == x }
	f.parent = func(x, y int) bool { return f.father(x, y) || f.mother(x, y) }
	f.husband = b.chain(f.father, func(z, y int) bool { return f.mother(y, z) })
	siblings := func(x, y int) bool { return x != y && people[x].father >= 0 && people[x].father == people[y].father }
	f.brother = func(x, y int) bool { return people[x].male && siblings(x, y) }
	f.sister = func(x, y int) bool { return !people[x].male && siblings(x, y) }
	f.daughter = func(x, y int) bool { return !people[x].male && f.parent(y, x) }
	return f
}

// lists makes the upper half of the constants into list nodes, whose values lie
// in the lower half. Constant 0 ends every list. It returns each node's successor and value.
func (b *builder) lists() (next, value []int) {
	next, value = make([]int, b.n), make([]int, b.n)
	for node := b.n / 2; node < b.n; node++ {
		if node > b.n/2 && b.IntN(4) > 0 {
			next[node] = node - 1
		}
		value[node] = 1 + b.IntN(b.n/2-1)
		b.fact("cons", node, next[node])
		b.fact("value", node, value[node])
	}
	return next, value
}

// symbolic is a task, and the number and size of its training worlds.
type symbolic struct {
	name         string
	worlds, size int
	build        func(b *builder)
}

func multiples(k int) func(*builder) {
	return func(b *builder) {
		b.numbers()
		b.unary(func(x int) bool { return x%k == 0 })
	}
}

func symbolicTasks() []symbolic {
	return []symbolic{
		{"predecessor", 1, 10, func(b *builder) { b.numbers(); b.binary(plus(-1)) }},
		{"even", 1, 12, multiples(2)},
		{"less-than", 1, 10, func(b *builder) { b.numbers(); b.binary(func(x, y int) bool { return x < y }) }},
		{"fizz", 1, 16, multiples(3)},
		{"buzz", 1, 21, func(b *builder) { b.give("plus2", plus(2)); b.give("plus3", plus(3)); multiples(5)(b) }},
		{"member", 12, 10, func(b *builder) {
			next, value := b.lists()
			b.binary(func(x, list int) bool {
				for ; list >= b.n/2 && value[list] != x; list = next[list] {
				}
				return list >= b.n/2
			})
		}},
		{"length", 12, 10, func(b *builder) {
			next, _ := b.lists()
			b.fact("zero", 0)
			b.give("succ", func(x, y int) bool { return y == x+1 && y < b.n/2 })
			b.binary(func(list, length int) bool {
				fits := length < b.n/2
				for ; list >= b.n/2; list = next[list] {
					length--
				}
				return fits && list == 0 && length == 0
			})
		}},
		{"son", 20, 9, func(b *builder) {
			f := b.family()
			b.give("father", f.father)
			b.give("brother", f.brother)
			b.give("sister", f.sister)
			b.binary(func(x, y int) bool {
				return f.father(y, x) && b.some(func(z int) bool { return f.brother(x, z) || f.father(x, z) })
			})
		}},
		{"grandparent", 12, 9, func(b *builder) {
			f := b.family()
			b.give("father", f.father)
			b.give("mother", f.mother)
			b.binary(b.chain(f.parent, f.parent))
		}},
		{"husband", 12, 9, func(b *builder) {
			f := b.family()
			b.give("father", f.father)
			b.give("daughter", f.daughter)
			b.give("brother", f.brother)
			// Only a daughter shows who is married to whom. The paper's rule holds of a father and himself too.
			b.binary(b.chain(f.father, f.daughter))
		}},
		{"uncle", 12, 9, func(b *builder) {
			f := b.family()
			b.give("father", f.father)
			b.give("mother", f.mother)
			b.binary(b.chain(b.give("brother", f.brother), f.parent))
		}},
		{"related", 12, 10, func(b *builder) {
			parent := b.graph("parent", 0.7)
			b.binary(b.closure(func(x, y int) bool { return parent(x, y) || parent(y, x) }))
		}},
		{"father", 12, 9, func(b *builder) {
			f := b.family()
			b.give("husband", f.husband)
			b.give("mother", f.mother)
			b.give("brother", f.brother)
			b.give("aunt", b.chain(f.sister, f.parent))
			b.binary(f.father)
		}},
		{"undirected", 12, 8, func(b *builder) {
			edge := b.graph("edge", 1.2)
			b.binary(func(x, y int) bool { return edge(x, y) || edge(y, x) })
		}},
		{"red-neighbour", 20, 8, func(b *builder) {
			edge, red := b.graph("edge", 1.3), b.colours()
			b.unary(func(x int) bool { return b.some(func(y int) bool { return edge(x, y) && red[y] }) })
		}},
		{"two-children", 20, 8, func(b *builder) {
			edge := b.graph("edge", 1.5)
			other := b.chain(edge, b.give("neq", func(x, y int) bool { return x != y }))
			b.unary(func(x int) bool { return b.some(func(y int) bool { return edge(x, y) && other(x, y) }) })
		}},
		{"colouring", 20, 8, func(b *builder) {
			edge, red := b.graph("edge", 1.3), b.colours()
			b.unary(func(x int) bool { return b.some(func(y int) bool { return edge(x, y) && red[x] == red[y] }) })
		}},
		{"connected", 12, 9, func(b *builder) { b.binary(b.closure(b.graph("edge", 1.1))) }},
		{"cyclic", 20, 9, func(b *builder) {
			reach := b.closure(b.graph("edge", 1.3))
			b.unary(func(x int) bool { return reach(x, x) })
		}},
	}
}

// generate returns this many worlds of about this size, as one.
func (s symbolic) generate(rng *rand.Rand, worlds, size int) world {
	b := &builder{Rand: rng}
	for i := range worlds {
		b.prefix, b.n = fmt.Sprintf("w%d_", i), size
		s.build(b)
	}
	return b.world
}

// unseen returns worlds twice as large as those of training.
func (s symbolic) unseen(rng *rand.Rand) world { return s.generate(rng, s.worlds, 2*s.size) }
