package report

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/record"
)

// Concept is how each arm did on one concept.
type Concept struct {
	Name    string            `json:"name"`
	Window  record.Prediction `json:"window,omitempty"`
	Because string            `json:"window_reason,omitempty"`
	// Items is the number in each test, if that is the same for all and each is right or wrong. Otherwise it is 0.
	Items  int      `json:"items,omitempty"`
	Scores []Scores `json:"arms"`
	// ANOVA is given for a design that varies both explanation and order.
	ANOVA []Term `json:"anova,omitempty"`
}

// Scores are the means of one arm's people.
type Scores struct {
	Arm    string         `json:"arm"`
	People int            `json:"people"`
	Pre    stats.Number   `json:"pre"`
	Post   stats.Estimate `json:"post"`
	// PreRight and PostRight are those means as numbers of items, if the Concept has Items.
	PreRight  float64 `json:"pre_right,omitempty"`
	PostRight float64 `json:"post_right,omitempty"`
	// Gain is the paired t test. It includes whatever practice does, so it is not the effect of explaining.
	Gain stats.Estimate `json:"gain"`
	// Seconds is the median time on a post-test item, and FeedbackSeconds that on the feedback in training.
	Seconds         stats.Number `json:"seconds"`
	FeedbackSeconds stats.Number `json:"feedback_seconds"`

	each []float64
}

// Term is a row of a type II analysis of variance, not adjusted for the pre-test.
type Term struct {
	Name     string      `json:"term"`
	ByPerson stats.FTest `json:"by_person"`
	// ByResponse counts a person's responses as independent, as the published analysis does. Its p is too small.
	ByResponse stats.FTest `json:"by_response"`
}

// outcome is one person's result on a concept.
type outcome struct {
	*person
	pre, post float64 // pre is NaN if there was no pre-test
	responses []float64
}

// outcomes returns those of everyone who finished and was tested on any of the concepts. Each concept has equal weight.
func (r *Report) outcomes(concepts ...record.Concept) []outcome {
	all := make([]outcome, 0, len(r.finished))
	var pre, post []float64
	for i := range r.finished {
		o := outcome{person: &r.finished[i]}
		pre, post = pre[:0], post[:0]
		for _, c := range concepts {
			if t := o.tests[c.Name]; t != nil {
				pre, post, o.responses = appendKnown(pre, mean(t.pre)), appendKnown(post, mean(t.post)), append(o.responses, t.post...)
			}
		}
		if len(post) > 0 {
			o.pre, o.post = mean(pre), mean(post)
			all = append(all, o)
		}
	}
	return all
}

func withoutExcluded(all []outcome) []outcome {
	return slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return o.Excluded != "" })
}

func (r *Report) describe(concept record.Concept, kept []outcome, d *design) Concept {
	c := Concept{Name: concept.Name, Window: concept.Window, Because: concept.Because, Items: len(kept[0].responses), ANOVA: d.anova(kept)}
	partial := func(score float64) bool { return score != 0 && score != 1 }
	for _, o := range kept {
		if t := o.tests[c.Name]; len(t.post) != c.Items || len(t.pre) != c.Items && len(t.pre) > 0 || slices.ContainsFunc(t.post, partial) {
			c.Items = 0
		}
	}
	for arm, a := range r.Arms {
		var pre, post, gain, seconds, feedback []float64
		for _, o := range kept {
			if o.arm == arm {
				pre, post, gain = appendKnown(pre, o.pre), append(post, o.post), appendKnown(gain, o.post-o.pre)
				seconds, feedback = append(seconds, o.tests[c.Name].seconds...), append(feedback, o.tests[c.Name].feedback...)
			}
		}
		if len(post) == 0 {
			continue
		}
		s := Scores{
			Arm: a.Name, People: len(post), Pre: stats.Number(mean(pre)), Post: stats.Mean(post), Gain: stats.Mean(gain),
			Seconds: median(seconds), FeedbackSeconds: median(feedback), each: post,
		}
		if s.PostRight = s.Post.Value * float64(c.Items); !math.IsNaN(mean(pre)) {
			s.PreRight = mean(pre) * float64(c.Items)
		}
		c.Scores = append(c.Scores, s)
	}
	return c
}

func (d *design) anova(kept []outcome) []Term {
	if len(d.teaching.levels) < 2 || len(d.order.levels) < 2 {
		return nil
	}
	var people, responses sample
	for _, o := range kept {
		people.add(o.arm, o.post)
		responses.add(o.arm, o.responses...)
	}
	byPerson, byResponse := d.tests(people), d.tests(responses)
	var terms []Term
	for i, name := range []string{"order", "explanation", "interaction"} {
		terms = append(terms, Term{name, byPerson[i], byResponse[i]})
	}
	return terms
}

// sample is scores, each with its arm.
type sample struct {
	y    []float64
	arms []int
}

func (s *sample) add(arm int, scores ...float64) {
	for _, score := range scores {
		s.y, s.arms = append(s.y, score), append(s.arms, arm)
	}
}

func (d *design) tests(s sample) [3]stats.FTest {
	teaching, order := d.teaching.indicators(s.arms), d.order.indicators(s.arms)
	full, both := stats.Regress(s.y, d.arm.indicators(s.arms)...), stats.Regress(s.y, slices.Concat(teaching, order)...)
	return [...]stats.FTest{full.Term(stats.Regress(s.y, teaching...), both), full.Term(stats.Regress(s.y, order...), both), full.Term(both, full)}
}
