package session

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/store"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/table"
)

// Inspect reads a store, which a server may be using, by the design that is frozen in it.
// The Run that it returns is closed, and serves only to be looked at.
func Inspect(path string) (*Run, error) {
	db, err := store.OpenExisting(path, format())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.At(diag.Place{File: path}, "there is no such store; educe study serve makes one, and educe study simulate makes one for a dry run")
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	c, err := read(db)
	if err != nil {
		return nil, diag.At(diag.Place{File: path}, "%v", err)
	} else if c.source == "" {
		return nil, diag.At(diag.Place{File: path}, "nobody has enrolled in this study yet")
	}
	r := &Run{}
	if r.Design, err = design.Parse(path, c.source, nil); err != nil {
		return nil, err
	}
	return r, r.adopt(c.people)
}

// Records returns what is in a store, for analysis. It holds no Prolific id.
func Records(path string) (*record.Study, error) {
	r, err := Inspect(path)
	if err != nil {
		return nil, err
	}
	return r.Records(time.Now()), nil
}

// Records returns what people have done so far, with the design's exclusions applied.
func (r *Run) Records(now time.Time) *record.Study {
	out := &record.Study{Title: r.Design.Title}
	for _, a := range r.Design.Arms {
		out.Arms = append(out.Arms, record.Arm{Name: a.Name, Explanation: a.Explanation, Order: a.Order})
	}
	for _, c := range r.Design.Concepts {
		out.Concepts = append(out.Concepts, record.Concept{Name: c.Name, Window: c.Window, Because: c.Because, Conditions: c.Conditions})
	}
	r.mu.Lock()
	people := slices.Clone(r.people)
	r.mu.Unlock()
	for _, p := range people {
		out.People = append(out.People, p.record(now))
	}
	if limit := r.Design.Exclude.AptitudeDeviations; limit > 0 {
		excludeByAptitude(out.People, limit)
	}
	return out
}

func (p *Person) name() string {
	if p.simulated {
		return fmt.Sprintf("simulated-%04d", p.id)
	}
	return fmt.Sprintf("p%04d", p.id)
}

func (p *Person) record(now time.Time) record.Person {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.stand()
	out := record.Person{ID: p.name(), Arm: p.arm.Name, Status: s.status(p.run.Design, now), Excluded: s.excluded, Simulated: p.simulated}
	aptitude, asked := 0.0, 0.0
	for i, t := range p.done {
		switch at := p.plan[i]; {
		case at.item == nil:
		case at.feedback:
			out.Responses[len(out.Responses)-1].FeedbackSeconds = t.took.Seconds()
		case at.block.Phase == design.Aptitude && !at.item.Attention:
			aptitude, asked = aptitude+at.item.Score(t.answer), asked+1
		default:
			out.Responses = append(out.Responses, p.response(i))
		}
	}
	if asked > 0 {
		out.Aptitude = new(aptitude / asked)
	}
	return out
}

func (p *Person) response(number int) record.Response {
	item, t := p.plan[number].item, p.done[number]
	r := record.Response{Phase: p.plan[number].block.Phase, Concept: item.Concept, Item: item.ID, Answer: t.answer, Score: item.Score(t.answer), Seconds: t.took.Seconds()}
	if item.Attention {
		r.Phase = record.Attention
	} else if r.Phase == record.Written {
		r.Score = math.NaN()
		if earlier := p.stepOf(item.About); earlier >= 0 {
			r.Score = p.plan[earlier].item.Score(p.done[earlier].answer)
		}
	}
	for _, n := range slices.Sorted(maps.Keys(item.Traps)) {
		condition := p.run.Design.Concept(item.Concept).Conditions[n-1]
		if r.Probes = append(r.Probes, condition); slices.Contains(item.Traps[n], t.answer) {
			r.Broke = append(r.Broke, condition)
		}
	}
	if item.Fruit != nil {
		weights := make([]string, len(item.Weights))
		for i, w := range item.Weights {
			weights[i] = table.FormatNumber(w)
		}
		r.Weights, r.Labels, r.Comparisons = strings.Join(weights, " "), strings.Join(item.Fruit, " "), strings.Join(p.weighings[number], " ")
		r.Merge = item.Runs != nil
	}
	return r
}

// excludeByAptitude uses the mean and the population's deviation of those who finished and are otherwise kept.
func excludeByAptitude(people []record.Person, deviations float64) {
	var kept []*record.Person
	var sum, squares float64
	for i, p := range people {
		if p.Status == record.Finished && p.Excluded == "" && p.Aptitude != nil {
			kept, sum, squares = append(kept, &people[i]), sum+*p.Aptitude, squares+*p.Aptitude**p.Aptitude
		}
	}
	mean := sum / float64(len(kept))
	const rounding = 1e-6 // so that equal scores exclude nobody
	reach := deviations*math.Sqrt(max(squares/float64(len(kept))-mean*mean, 0)) + rounding
	for _, p := range kept {
		if math.Abs(*p.Aptitude-mean) > reach {
			p.Excluded = farAptitude
		}
	}
}

// Payment tells how far someone from Prolific got, and nothing that links them to their answers.
type Payment struct {
	PID             string
	Status          record.Status
	FailedAttention bool
}

// Payments lists the people who came from Prolific, in the order of their ids.
func (r *Run) Payments(now time.Time) []Payment {
	r.mu.Lock()
	defer r.mu.Unlock()
	var list []Payment
	for _, pid := range slices.Sorted(maps.Keys(r.byPID)) {
		s := r.byPID[pid].standing
		list = append(list, Payment{pid, s.status(r.Design, now), s.excluded == failedAttention})
	}
	return list
}
