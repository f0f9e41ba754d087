package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/task"
)

// paperWorld is one of the paper's own worlds. Each relation lists its facts as
// pairs of letters, and red lists the nodes that are not green.
type paperWorld struct {
	size      int
	relations map[string]string
}

func graphs(size int, edges ...string) (worlds []paperWorld) {
	for _, text := range edges {
		edge, red, _ := strings.Cut(text, ";")
		worlds = append(worlds, paperWorld{size, map[string]string{"edge": edge, "red": red}})
	}
	return worlds
}

// paperWorlds returns the training data of those tasks for which the paper prints all of it.
func paperWorlds() map[string][]paperWorld {
	return map[string][]paperWorld{
		"predecessor": {{size: 10}}, "even": {{size: 10}}, "less-than": {{size: 10}}, "fizz": {{size: 7}}, "buzz": {{size: 10}},
		"son":           {{9, map[string]string{"father": "ab ac de df gh gi", "brother": "bc cb ef", "sister": "fe hi ih"}}},
		"grandparent":   {{9, map[string]string{"mother": "ia cf cg fh", "father": "ab ac bd be"}}},
		"undirected":    graphs(4, "ab bd cc", "ab cd"),
		"red-neighbour": graphs(5, "ab ba cd ce de;acd", "bc dc;acd"),
		"two-children":  graphs(5, "ab ac bd cd ce de", "ab bc bd cc ce de"),
		"colouring":     graphs(6, "ab bc bd ce ef;bef", "ab ba cb fc dc ed;cf"),
		"connected":     graphs(4, "ab bc cd ba"),
	}
}

func (w paperWorld) relation(name string) relation {
	return func(x, y int) bool {
		return slices.Contains(strings.Fields(w.relations[name]), string([]byte{'a' + byte(x), 'a' + byte(y)}))
	}
}

// tiny learns from the paper's own worlds, with every atom labelled.
func tiny(c config) error {
	worlds := paperWorlds()
	tasks := slices.DeleteFunc(symbolicTasks(), func(s symbolic) bool { return worlds[s.name] == nil })
	return c.table(tasks, func(s symbolic, rng *rand.Rand) *task.Task {
		b := &builder{Rand: rng}
		for i, w := range worlds[s.name] {
			b.prefix, b.n, b.paper = string(rune('a'+i)), w.size, &w
			s.build(b)
		}
		return b.task()
	})
}
