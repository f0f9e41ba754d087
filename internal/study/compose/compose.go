// Package compose makes a study from a program and its examples. The answer keys
// come from the examples; the program only picks the near misses, and explains.
package compose

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/window"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
)

// Options steer the making of a study. The zero value is the default for each.
type Options struct {
	// Display is "island" or "fruit" for those studies. Left empty, items are shown in words.
	Display string
	// Forms are the kinds of explanation, each of which gets an arm beside the self-learning one.
	Forms []string
	// Items is the most for each concept in each of the pre-test, training and post-test. The default is 8.
	Items int
	// Orders crosses the arms with two orders of teaching.
	Orders bool
	// RealRows shows a table's own rows, in place of made-up ones.
	RealRows bool
	// Detect is the smallest effect worth finding, in standard deviations. The default is 0.5.
	Detect float64
	Seed   uint64
}

// MaxItems is the most that Options.Items may be.
const MaxItems = 200

// Result is a study, and what its maker should know of it.
type Result struct {
	*design.Study
	// Detect is the effect for which PeoplePerArm gives 80% power.
	Detect   float64
	Warnings []diag.Message
}

// Predict notes what the cognitive window expects of each concept that is explained, for the report to set beside what is found.
func (r *Result) Predict(w *window.Report) {
	for _, verdict := range w.Concepts {
		for i := range r.Concepts {
			name := r.Concepts[i].Name
			if strings.HasPrefix(verdict.Predicate, logic.Format(logic.Atom(name))+"/") && r.explains(name) {
				r.Concepts[i].Window, r.Concepts[i].Because = record.ParsePrediction(string(verdict.Prediction)), verdict.Because
			}
		}
	}
}

func (r *Result) explains(concept string) bool {
	return slices.ContainsFunc(r.Blocks, func(b design.Block) bool {
		return slices.ContainsFunc(b.Items, func(i design.Item) bool { return i.Concept == concept && len(i.Explanations)+len(b.Explanations) > 0 })
	})
}

// maker holds a study while it is put together.
type maker struct {
	Result
	Options
	random *rand.Rand
}

func newMaker(o Options) (*maker, error) {
	switch {
	case o.Items < 0 || o.Items == 1 || o.Items > MaxItems:
		return nil, fmt.Errorf("--items must be from 2 to %d", MaxItems)
	case o.Detect != 0 && !(o.Detect >= 0.01 && o.Detect <= 10):
		return nil, errors.New("--detect is an effect in standard deviations, from 0.01 to 10")
	case o.Display != "" && (o.Forms != nil || o.Items != 0 || o.Orders || o.RealRows):
		return nil, errors.New("--display follows a published design, so --as, --items, --orders and --real-rows do not apply; edit the study file instead")
	}
	o.Forms = slices.Clone(o.Forms)
	for i, form := range o.Forms {
		if o.Forms[i] = strings.ToLower(strings.TrimSpace(form)); o.Forms[i] == "" || slices.Index(o.Forms, o.Forms[i]) != i {
			return nil, errors.New("--as needs the names of different forms, such as rules,shap")
		}
	}
	o.Items, o.Detect = cmp.Or(o.Items, 8), cmp.Or(o.Detect, 0.5)
	s := &design.Study{
		Version: design.Version, Consent: consent, Debrief: debrief, PeoplePerArm: stats.PerArm(o.Detect, 0.8), AbandonMinutes: 30, Seed: o.Seed,
		Exclude: design.Exclusions{AttentionFailures: 2, MedianSecondsBelow: 1.5},
	}
	return &maker{Result{Study: s, Detect: o.Detect}, o, rand.New(rand.NewPCG(o.Seed, 0))}, nil
}

func (m *maker) warn(format string, args ...any) {
	m.Warnings = append(m.Warnings, diag.Message{Text: fmt.Sprintf(format, args...)})
}

func shuffle[T any](random *rand.Rand, list []T) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// topic is a concept with all the items that could test it.
type topic struct {
	design.Concept
	pool []*candidate
	// general lists facts that hold in every case.
	general []string
}

// explainer explains the whole model if it is given no item. It returns nil for a form that it has only for the other.
type explainer func(form string, about *candidate) (*explain.Explanation, error)

// assemble lays out a study whose items are shown in words.
func (m *maker) assemble(topics []topic, why explainer) (*Result, error) {
	pre := design.Block{Name: "pre-test", Phase: record.Pre, Title: "Part 1: first impressions", Text: preText, Shuffle: true}
	post := design.Block{Name: "post-test", Phase: record.Post, Title: "Part 3: test", Text: postText, Shuffle: true}
	written := design.Block{Name: "reasons", Phase: record.Written, Title: "Part 4: in your own words"}
	if len(topics) > design.MaxList/2 {
		return nil, fmt.Errorf("the examples are of %d concepts, which is too many for one study", len(topics))
	}
	var lessons []design.Block
	if help := generalFacts(topics); help != "" {
		pre.Text, pre.Help, post.Help = pre.Text+"\n"+help, help, help
	}
	for _, t := range topics {
		triples, err := m.deal(t)
		if err != nil {
			return nil, append(diag.Messages(err), m.Warnings...)
		}
		m.Concepts = append(m.Concepts, t.Concept)
		lesson := design.Block{Name: "learn " + t.Name, Phase: record.Train, Title: "Part 2: learning", Text: trainText, Help: pre.Help, Shuffle: true}
		if lesson.Explanations, err = m.explanations(why, nil); err != nil {
			return nil, err
		}
		for i, three := range triples {
			item := func(c *candidate, phase record.Phase) design.Item {
				c.ID, c.Concept = fmt.Sprintf("%s-%s-%d", t.Name, phase, i+1), t.Name
				return c.Item
			}
			if three.train.Explanations, err = m.explanations(why, three.train); err != nil {
				return nil, err
			}
			pre.Items, post.Items = append(pre.Items, item(three.pre, record.Pre)), append(post.Items, item(three.post, record.Post))
			lesson.Items = append(lesson.Items, item(three.train, record.Train))
		}
		lessons = append(lessons, lesson)
		last := post.Items[len(post.Items)-1]
		written.Items = append(written.Items, design.Item{ID: t.Name + "-reasons", Concept: t.Name, About: last.ID, Display: design.Display{Question: reasonsQuestion}})
	}
	pre.Items, post.Items = append(pre.Items, attentionCheck(1)), append(post.Items, attentionCheck(2))
	if m.Orders && len(lessons) == 1 {
		lessons = split(lessons[0])
	}
	m.Title, m.Blocks = "Learning a rule from examples", slices.Concat([]design.Block{pre}, lessons, []design.Block{post, written})
	orders := []string{""}
	if m.Orders {
		forward := m.blockNames()
		backward := slices.Clone(forward)
		slices.Reverse(backward[1 : 1+len(lessons)])
		orders, m.Study.Orders = []string{"forward", "backward"}, map[string]design.List{"forward": forward, "backward": backward}
	}
	m.cross(orders)
	return &m.Result, nil
}

func generalFacts(topics []topic) string {
	var facts []string
	for _, t := range topics {
		facts = append(facts, t.general...)
	}
	if facts == nil {
		return ""
	}
	slices.Sort(facts)
	return "These facts hold in every case:\n\n- " + strings.Join(slices.Compact(facts), "\n- ") + "\n"
}

// split makes two lessons of one: its easier half, and its harder.
func split(lesson design.Block) []design.Block {
	easier, harder, half := lesson, lesson, len(lesson.Items)/2
	easier.Name, easier.Items = lesson.Name+", easier", lesson.Items[:half]
	harder.Name, harder.Items = lesson.Name+", harder", lesson.Items[half:]
	return []design.Block{easier, harder}
}

func (m *maker) blockNames() []string {
	names := make([]string, len(m.Blocks))
	for i, b := range m.Blocks {
		names[i] = b.Name
	}
	return names
}

// cross makes, in each order, a self-learning arm and one for each form.
func (m *maker) cross(orders []string) {
	// Each effect compares half of the people with the other half, so the orders share the number needed.
	m.PeoplePerArm = (m.PeoplePerArm + len(orders) - 1) / len(orders)
	for _, order := range orders {
		for _, form := range slices.Concat([]string{""}, m.Forms) {
			name := cmp.Or(form, "self-learning")
			if form != "" && len(m.Forms) == 1 {
				name = "machine-aided"
			}
			if order != "" {
				name += ", " + order
			}
			m.Arms = append(m.Arms, design.Arm{Name: name, Explanation: form, Order: order})
		}
	}
}

func (m *maker) explanations(why explainer, about *candidate) (map[string]*design.Explanation, error) {
	byForm := map[string]*design.Explanation{}
	for _, form := range m.Forms {
		e, err := why(form, about)
		if err != nil {
			return nil, err
		} else if e != nil {
			byForm[form] = &design.Explanation{Explanation: *e}
		}
	}
	return byForm, nil
}

// attentionCheck returns the first or second check. Each can be passed only by reading it.
func attentionCheck(number int) design.Item {
	options := design.List{"Never", "Sometimes", "Often", "Always"}
	key := options[number]
	return design.Item{ID: fmt.Sprintf("attention-%d", number), Attention: true, Key: design.List{key},
		Display: design.Display{Question: fmt.Sprintf("This question only checks that you are reading. Please choose “%s”.", key), Options: options}}
}
