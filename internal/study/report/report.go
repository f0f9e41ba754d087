// Package report says what a study found. The person is the unit of every effect, each
// estimate has an interval, and an effect whose test leaves room for none is inconclusive.
package report

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/trace"
)

// Options say how to analyse a study.
type Options struct {
	// Rule names sorting strategies. The default is trace.Calibrated.
	Rule trace.Rule
	// PretestBand keeps only those whose pre-test total is within one standard deviation of their arm's mean.
	PretestBand bool
	Seed        uint64
	Threads     int
}

// Report is what a study found. Scores run from 0 to 1.
type Report struct {
	Title string `json:"title"`
	// Simulated is set if the participants are not people. Where there are both, SetAside counts the simulated, who are left out.
	Simulated bool  `json:"simulated"`
	SetAside  int   `json:"simulated_set_aside,omitempty"`
	Arms      []Arm `json:"arms"`
	// DropoutP tests that all arms lost the same share.
	DropoutP stats.Number `json:"dropout_p"`
	// Exclusions counts those who finished but are left out, by reason.
	Exclusions map[string]int `json:"exclusions"`
	// Effects are those on each concept, then those on all together if there are several.
	Effects    []Effect    `json:"effects"`
	Concepts   []Concept   `json:"concepts"`
	Strategies *Strategies `json:"strategies,omitempty"`
	Written    *Written    `json:"written,omitempty"`
	Conditions []Condition `json:"conditions,omitempty"`
	Learners   []Learner   `json:"learners,omitempty"`

	study *record.Study
	// finished holds the people who did, the excluded among them.
	finished []person
}

// Arm tells what became of an arm's people.
type Arm struct {
	Name        string `json:"name"`
	Explanation string `json:"explanation"`
	Order       string `json:"order"`
	Enrolled    int    `json:"enrolled"`
	Active      int    `json:"active"`
	Abandoned   int    `json:"abandoned"`
	Withdrew    int    `json:"withdrew"`
	Excluded    int    `json:"excluded"`
	Analysed    int    `json:"analysed"`
	// Dropout is the share who abandoned or withdrew, of those no longer active.
	Dropout  stats.Number    `json:"dropout"`
	Interval [2]stats.Number `json:"dropout_interval"`
}

// person is a copy of a record's, so that it can be excluded.
type person struct {
	record.Person
	arm int
	// tests holds the scored responses of the pre-test and post-test, by concept.
	tests map[string]*tests
	// Each of these is set if some response is of that kind.
	probed, sorted, wrote bool
}

type tests struct{ pre, post, seconds, feedback []float64 }

// New analyses a study from record.Read.
func New(s *record.Study, opts Options) (*Report, error) {
	r := &Report{Title: s.Title, Exclusions: map[string]int{}, Effects: []Effect{}, Concepts: []Concept{}, study: s}
	r.Simulated = len(s.People) > 0 && !slices.ContainsFunc(s.People, func(p record.Person) bool { return !p.Simulated })
	r.enrol()
	if opts.PretestBand && !r.keepPretestBand() {
		return nil, errors.New("--pretest-band needs pre-test responses, and there are none")
	}
	r.countKept()
	r.measureEffects()
	r.findIgnored()
	r.codeWritten()
	return r, r.nameStrategies(opts)
}

func (r *Report) enrol() {
	places := map[string]int{}
	r.Arms = make([]Arm, len(r.study.Arms))
	for i, a := range r.study.Arms {
		r.Arms[i], places[a.Name] = Arm{Name: a.Name, Explanation: a.Explanation, Order: a.Order}, i
	}
	for _, p := range r.study.People {
		if p.Simulated && !r.Simulated {
			r.SetAside++
			continue
		}
		arm := &r.Arms[places[p.Arm]]
		arm.Enrolled++
		switch p.Status {
		case record.Active:
			arm.Active++
		case record.Abandoned:
			arm.Abandoned++
		case record.Withdrew:
			arm.Withdrew++
		case record.Finished:
			r.finished = append(r.finished, newPerson(p, places[p.Arm]))
		}
	}
	var lost, ended []int
	for i := range r.Arms {
		a := &r.Arms[i]
		lost, ended = append(lost, a.Abandoned+a.Withdrew), append(ended, a.Enrolled-a.Active)
		low, high := stats.Wilson(lost[i], ended[i])
		a.Dropout, a.Interval = share(lost[i], ended[i]), [2]stats.Number{stats.Number(low), stats.Number(high)}
	}
	r.DropoutP = stats.Number(stats.SameShares(lost, ended))
}

func newPerson(from record.Person, arm int) person {
	p := person{Person: from, arm: arm, tests: map[string]*tests{}}
	for i := range p.Responses {
		response := &p.Responses[i]
		t := p.tests[response.Concept]
		if t == nil {
			const usual = 8
			t = &tests{pre: make([]float64, 0, usual), post: make([]float64, 0, usual)}
			p.tests[response.Concept] = t
		}
		p.probed, p.sorted = p.probed || len(response.Probes) > 0, p.sorted || response.Weights != "" || response.Strategy != ""
		switch response.Phase {
		case record.Written:
			p.wrote = true
		case record.Pre:
			t.pre = appendKnown(t.pre, response.Score)
		case record.Train:
			t.feedback = appendKnown(t.feedback, response.FeedbackSeconds)
		case record.Post:
			t.post, t.seconds = appendKnown(t.post, response.Score), appendKnown(t.seconds, response.Seconds)
		}
	}
	return p
}

// keepPretestBand applies the published exclusion, and reports whether anyone took a pre-test.
// The band takes in its lower end but not its upper, and the deviation is that of a population.
func (r *Report) keepPretestBand() (pretested bool) {
	totals, byArm := make([]float64, len(r.finished)), make([][]float64, len(r.Arms))
	for i, p := range r.finished {
		for _, response := range p.Responses {
			if response.Phase == record.Pre && !math.IsNaN(response.Score) {
				totals[i], pretested = totals[i]+response.Score, true
			}
		}
		if p.Excluded == "" {
			byArm[p.arm] = append(byArm[p.arm], totals[i])
		}
	}
	for arm, all := range byArm {
		mean, deviation := stat.PopMeanStdDev(all, nil)
		for i := range r.finished {
			p := &r.finished[i]
			if p.arm == arm && p.Excluded == "" && deviation > 0 && (totals[i] < mean-deviation || totals[i] >= mean+deviation) {
				p.Excluded = "pre-test outside the band"
			}
		}
	}
	return pretested
}

func (r *Report) countKept() {
	for _, p := range r.finished {
		if p.Excluded == "" {
			r.Arms[p.arm].Analysed++
		} else {
			r.Arms[p.arm].Excluded++
			r.Exclusions[p.Excluded]++
		}
	}
}

// kept yields the people who are analysed.
func (r *Report) kept(yield func(*person) bool) {
	for i := range r.finished {
		if r.finished[i].Excluded == "" && !yield(&r.finished[i]) {
			return
		}
	}
}

func appendKnown(values []float64, v float64) []float64 {
	if math.IsNaN(v) {
		return values
	}
	return append(values, v)
}

// mean is NaN if there are no values.
func mean(values []float64) float64 { return stat.Mean(values, nil) }

func median(values []float64) stats.Number {
	if len(values) == 0 {
		return stats.Number(math.NaN())
	}
	slices.Sort(values)
	return stats.Number((values[(len(values)-1)/2] + values[len(values)/2]) / 2)
}

func share(k, n int) stats.Number { return stats.Number(float64(k) / float64(n)) }
