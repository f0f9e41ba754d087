package design

import (
	"cmp"
	"io/fs"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/study/record"
)

const (
	// maxFaults is the most faults that are told of one file.
	maxFaults = 20
	// MaxList is the most arms, concepts, blocks or options.
	MaxList = 200
)

// path leads from the top of the file to a value, by field names and places in lists.
type path []any

func (p path) to(more ...any) path { return slices.Concat(p, more) }

// checker finds what is wrong with a study, and on which line.
type checker struct {
	*Study
	path     string
	pictures fs.FS
	tree     yaml.Node // parsed at the first fault
	faults   diag.List
}

// need reports a fault at p unless ok. If p is not in the file, the line is that of the last part of it that is.
func (c *checker) need(ok bool, p path, format string, args ...any) {
	if ok || len(c.faults) == maxFaults {
		return
	}
	if c.tree.IsZero() {
		yaml.Unmarshal([]byte(c.Source), &c.tree) // it has been parsed once
	}
	node := c.tree.Content[0]
	line := node.Line
	for _, step := range p {
		var next *yaml.Node
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode && step == i {
				line, next = child.Line, child
			} else if node.Kind == yaml.MappingNode && i%2 == 0 && step == child.Value {
				line, next = child.Line, node.Content[i+1]
			}
		}
		if node = next; node == nil {
			break
		}
	}
	c.faults = append(c.faults, diag.At(diag.Place{File: c.path, Line: line}, format, args...))
}

// among requires name to be one of the known names of its kind.
func (c *checker) among(name, kind string, known []string, p path) {
	if slices.Contains(known, name) || len(c.faults) == maxFaults {
		return
	} else if near, ok := diag.Nearest(name, known); ok {
		c.need(false, p, "there is no %s %q; did you mean %q?", kind, name, near)
	} else {
		c.need(false, p, "there is no %s %q; there are: %s", kind, name, cmp.Or(strings.Join(known, ", "), "none"))
	}
}

// unique requires a name that is not in seen, and adds it.
func (c *checker) unique(name, kind string, seen map[string]bool, p path) {
	c.need(name != "", p, "this %s needs its %s", kind, p[len(p)-1])
	c.need(name == "" || !seen[name], p, "another %s is called %q", kind, name)
	seen[name] = true
}

func (c *checker) short(length int, p path) bool {
	c.need(length <= MaxList, p, "this list may have %d entries at most", MaxList)
	return length <= MaxList
}

func (c *checker) study() {
	c.need(c.Version == Version, path{"version"}, "this educe reads study files with version: %d", Version)
	c.short(len(c.Arms), path{"arms"})
	c.short(len(c.Concepts), path{"concepts"})
	c.short(len(c.Blocks), path{"blocks"})
	for _, order := range slices.Sorted(maps.Keys(c.Orders)) {
		c.short(max(len(c.Orders), len(c.Orders[order])), path{"orders", order})
	}
	if c.faults != nil {
		return
	}
	c.need(c.Title != "", path{"title"}, "the study needs a title")
	c.need(strings.TrimSpace(c.Consent) != "", path{"consent"}, "the study needs a consent text")
	c.need(strings.TrimSpace(c.Debrief) != "", path{"debrief"}, "the study needs a debrief")
	c.need(c.PeoplePerArm >= 0, path{"people_per_arm"}, "people_per_arm cannot be negative")
	c.need(c.AbandonMinutes > 0 && c.AbandonMinutes <= 1e6, path{"abandon_minutes"}, "abandon_minutes must be from 1 to 1000000")
	for _, limit := range []float64{float64(c.Exclude.AttentionFailures), c.Exclude.MedianSecondsBelow, c.Exclude.AptitudeDeviations} {
		c.need(limit >= 0 && !math.IsInf(limit, 0), path{"exclude"}, "each exclusion must be a number, 0 or above")
	}
	for _, end := range [][2]string{{"finished", c.Completion.Finished}, {"failed_attention", c.Completion.FailedAttention}, {"withdrew", c.Completion.Withdrew}} {
		link, err := url.Parse(end[1])
		isCode := !strings.ContainsFunc(end[1], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		c.need(isCode || err == nil && link.Host != "" && (link.Scheme == "https" || link.Scheme == "http"),
			path{"completion", end[0]}, "give a completion code of letters and digits, or an https:// address")
	}
	concepts, blocks, items, arms := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for i, concept := range c.Concepts {
		c.unique(concept.Name, "concept", concepts, path{"concepts", i, "name"})
		if concept.Window != "" {
			c.among(string(concept.Window), "prediction", []string{string(record.Beneficial), string(record.NoEffect), string(record.Harmful)}, path{"concepts", i, "window"})
		}
	}
	for i := range c.Blocks {
		b, p := &c.Blocks[i], path{"blocks", i}
		c.unique(b.Name, "block", blocks, p.to("name"))
		c.block(b, p)
		for j := range b.Items {
			c.unique(b.Items[j].ID, "item", items, p.to("items", j, "id"))
			c.item(b, &b.Items[j], p.to("items", j))
		}
	}
	c.need(len(items) > 0, path{"blocks"}, "the study has no items")
	for _, order := range slices.Sorted(maps.Keys(c.Orders)) {
		for i, name := range c.Orders[order] {
			c.among(name, "block", slices.Sorted(maps.Keys(blocks)), path{"orders", order, i})
			c.need(slices.Index(c.Orders[order], name) == i, path{"orders", order, i}, "the block %q is in this order twice", name)
		}
		c.need(order != "" && len(c.Orders[order]) > 0, path{"orders", order}, "an order needs a name and some blocks")
	}
	c.need(len(c.Arms) > 0, path{"arms"}, "the study has no arms")
	for i, a := range c.Arms {
		c.unique(a.Name, "arm", arms, path{"arms", i, "name"})
		c.arm(a, path{"arms", i})
	}
}

func (c *checker) arm(a Arm, p path) {
	if a.Order != "" {
		c.among(a.Order, "order", slices.Sorted(maps.Keys(c.Orders)), p.to("order"))
	}
	kinds, earlier := map[string]*Explanation{}, map[string]bool{}
	for _, b := range c.BlocksOf(a) {
		maps.Copy(kinds, b.Explanations)
		at := slices.IndexFunc(c.Blocks, func(other Block) bool { return other.Name == b.Name })
		for j, item := range b.Items {
			if maps.Copy(kinds, item.Explanations); item.About != "" {
				c.need(earlier[item.About], path{"blocks", at, "items", j, "about"}, "the arm %s meets no item %q in an earlier block", a.Name, item.About)
			}
		}
		for _, item := range b.Items {
			earlier[item.ID] = true
		}
	}
	if a.Explanation != "" {
		c.among(a.Explanation, "explanation", slices.Sorted(maps.Keys(kinds)), p.to("explanation"))
	}
}

func (c *checker) block(b *Block, p path) {
	if len(b.Items) > 0 || b.Phase != "" {
		c.among(string(b.Phase), "phase", []string{string(Aptitude), string(record.Pre), string(record.Train), string(record.Post), string(record.Written)}, p.to("phase"))
	}
	c.need(len(b.Items) > 0 || b.Text != "", p, "this block has neither text nor items")
	c.need(b.Seconds >= 0 && b.Seconds < 60*c.AbandonMinutes || b.Seconds == 0, p.to("seconds"), "seconds must be 0 or more, and less than abandon_minutes")
	c.need(b.FeedbackSeconds >= 0 && b.FeedbackSeconds < 60*c.AbandonMinutes || b.FeedbackSeconds == 0, p.to("feedback_seconds"), "feedback_seconds must be 0 or more, and less than abandon_minutes")
	c.picture(b.Picture, p)
	c.explanations(b.Explanations, p)
}

func (c *checker) explanations(byKind map[string]*Explanation, p path) {
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		e := byKind[kind]
		if c.need(e != nil && (e.Headline != "" || e.Walks != nil), p.to("explanations", kind), "this explanation needs a headline"); e == nil {
			continue
		}
		for i, walk := range e.Walks {
			for j, frame := range walk.Frames {
				c.board(frame.Board, p.to("explanations", kind, "walks", i, "frames", j))
			}
		}
	}
}

func (c *checker) board(board string, p path) {
	c.need(board == "" || len(board) == 9 && strings.Trim(board, "xoe") == "", p.to("board"), "a board is nine of x, o and e")
}

func (c *checker) picture(name string, p path) {
	if name != "" && c.pictures != nil && c.Pictures[name] == "" {
		address, err := dataURL(c.pictures, name)
		c.need(err == nil, p.to("picture"), "cannot use the picture %s: %v", name, err)
		c.Pictures[name] = address
	}
}

func (c *checker) item(b *Block, item *Item, p path) {
	if !c.short(len(item.Options), p.to("options")) || !c.short(max(len(item.Fruit), len(item.Weights)), p.to("fruit")) {
		return
	}
	c.picture(item.Picture, p)
	c.explanations(item.Explanations, p)
	c.board(item.Board, p)
	c.fruit(item, p)
	c.need(item.Question != "" || b.Question != "", p, "this item needs a question")
	c.need(item.Explanations == nil || b.Phase == record.Train, p.to("explanations"), "only the items of a block with phase: train show explanations")
	for i, option := range item.Options {
		c.need(option != "" && slices.Index(item.Options, option) == i, p.to("options"), "the options must differ, and none may be empty")
		if item.Board != "" {
			c.among(option, "free cell", (&Display{Board: item.Board}).Choices(), p.to("options"))
		}
	}
	for _, answer := range item.Key {
		c.among(answer, "option", item.Choices(), p.to("key"))
	}
	marked := b.Phase != record.Written || item.Attention
	c.need(!marked || item.Key != nil || item.IsOrder(), p, "this item needs options and a key; free text belongs in a block with phase: written")
	concept := c.Concept(item.Concept)
	if concept == nil && (item.Concept != "" || marked && !item.Attention && b.Phase != Aptitude) {
		var names []string
		for _, known := range c.Concepts {
			names = append(names, known.Name)
		}
		c.among(item.Concept, "concept", names, p.to("concept"))
		return
	}
	for _, number := range slices.Sorted(maps.Keys(item.Traps)) {
		c.need(concept != nil && number >= 1 && number <= len(concept.Conditions), p.to("traps"), "the item's concept has no condition %d", number)
	}
}

func (c *checker) fruit(item *Item, p path) {
	c.need(len(item.Weights) == len(item.Fruit), p.to("weights"), "there are %d fruit and %d weights", len(item.Fruit), len(item.Weights))
	c.need(len(item.Fruit) != 1 && (item.Fruit == nil || item.Board == ""), p.to("fruit"), "an item needs two fruit or more, and then no board")
	for i, letter := range item.Fruit {
		c.need(len(letter) == 1 && letter >= "A" && letter <= "Z" && slices.Index(item.Fruit, letter) == i, p.to("fruit"), "each fruit needs a capital letter of its own")
	}
	for i, w := range item.Weights {
		c.need(slices.Index(item.Weights, w) == i && !math.IsInf(w, 0), p.to("weights"), "each fruit needs a weight of its own")
	}
	rest := item.Weights
	for _, n := range item.Runs {
		if n < 1 || n > len(rest) {
			c.need(false, p.to("runs"), "the runs must add up to the number of fruit")
			return
		}
		c.need(slices.IsSorted(rest[:n]), p.to("runs"), "the weights within a run must rise")
		rest = rest[n:]
	}
	c.need(item.Runs == nil || len(rest) == 0, p.to("runs"), "the runs must add up to the number of fruit")
}
