package simulate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// Document is an explanation of one row, as a simulated user feels it. The measures may have any scale.
type Document struct {
	Form  explain.Form
	Brief bool
	// Latency grows with the work that it took, and Sparsity with the share of columns that it leaves out.
	Latency, Sparsity float64
	// Support is how dense the training rows are around its row.
	Support float64
	// Consistency is how much of it stays under another seed, and Stability for a like row with the same answer.
	Consistency, Stability float64
	Fidelity               float64
}

// Goal is a model to be explained, with the explanations of some rows that it was not trained on.
type Goal struct {
	Name string
	Rows [][Candidates]Document
}

// Population says what the users of Explanations are like. The zero value is the paper's.
type Population struct {
	// Tastes is mixed, where each goal draws all kinds of user in shares of its own, or opposed, where two goals share none.
	Tastes string
	// Reward is paper, which pays 1 for a pick that is the user's favourite among all the candidates, or graded, which pays by nearness.
	Reward string
	// Trust lets a faithful pick give back some of the user's patience.
	Trust bool
}

// Settled returns p with its defaults, or says what is wrong with it.
func (p Population) Settled() (Population, error) {
	p.Tastes, p.Reward = cmp.Or(p.Tastes, "mixed"), cmp.Or(p.Reward, "paper")
	return p, cmp.Or(diag.OneOf("kind of tastes", p.Tastes, "mixed", "opposed"), diag.OneOf("reward", p.Reward, "paper", "graded"))
}

// point is a document, or a user's ideal one. Each coordinate is from 0 to 1.
type point [dimensions]float64

const (
	latency = iota
	sparsity
	support
	consistency
	stability
	fidelity
	isSHAP
	isLIME
	isRules
	isContrast
	isBrief
	dimensions

	measures = isSHAP // the coordinates before it are measured
	marks    = dimensions - measures
)

// distance is the root of the mean square.
func (p *point) distance(q *point) float64 {
	sum := 0.0
	for i := range p {
		sum += (p[i] - q[i]) * (p[i] - q[i])
	}
	return math.Sqrt(sum / dimensions)
}

// The constants of the simulation. The paper gives none, so all are ours.
const (
	choiceScale   = 0.2  // appeal falls by a factor of e over this distance
	indifference  = 0.4  // and equals no click's at this one
	tasteSpread   = 0.15 // the standard deviation of users about their kind
	estimateStep  = 0.2
	patience      = 20.0
	trustRefund   = 0.8
	longestVisit  = 100
	fewestDocRows = 4
)

// kinds are the ideals about which users vary: one who wants every share exactly,
// one who wants a quick gist, one who wants a rule, and one who wants to know what to change.
var kinds = [...]point{
	{latency: 0.6, sparsity: 0.1, support: 0.5, consistency: 0.9, stability: 0.6, fidelity: 0.9, isSHAP: 1},
	{latency: 0.3, sparsity: 0.8, support: 0.5, consistency: 0.5, stability: 0.6, fidelity: 0.4, isLIME: 1, isBrief: 1},
	{latency: 0.5, sparsity: 0.7, support: 0.5, consistency: 0.9, stability: 0.9, fidelity: 0.8, isRules: 1},
	{latency: 0.5, sparsity: 0.9, support: 0.5, consistency: 0.9, stability: 0.4, fidelity: 0.9, isContrast: 1},
}

// shares gives the part of a goal's users that is of each kind.
func (p Population) shares(goal int) (shares [len(kinds)]float64) {
	pattern := [len(kinds)]float64{0.5, 0.2, 0.2, 0.1}
	if p.Tastes == "opposed" {
		pattern = [len(kinds)]float64{0.5, 0, 0.5, 0}
	}
	for kind, share := range pattern {
		shares[(kind+goal)%len(kinds)] = share
	}
	return shares
}

// Explanations is the environment of "Goal-Conditioned Recommendations of AI Explanations" (Bandyopadhyay and
// others, 2023). Each step draws a row, and a user with a hidden ideal picks among its explanations.
// A policy sees the goal, an estimate of that ideal, and the session's history.
type Explanations struct {
	Population
	names []string
	// rows holds each goal's rows for training, then those for scoring.
	rows [][2][][Candidates]point
	// usual holds the mean ideal for each goal, then that over all goals.
	usual []point
}

// NewExplanations holds out every second row of each goal, and scales the measures by the others.
func NewExplanations(goals []Goal, p Population) (*Explanations, error) {
	p, err := p.Settled()
	e := &Explanations{Population: p, usual: make([]point, len(goals)+1)}
	for g, goal := range goals {
		if len(goal.Rows) < fewestDocRows {
			return nil, fmt.Errorf("%s gives %d rows to explain, and %d are needed", goal.Name, len(goal.Rows), fewestDocRows)
		}
		e.names, e.rows = append(e.names, goal.Name), append(e.rows, scaled(goal.Rows))
		for kind, share := range p.shares(g) {
			for i, v := range kinds[kind] {
				e.usual[g][i] += share * v
				e.usual[len(goals)][i] += share * v / float64(len(goals))
			}
		}
	}
	return e, err
}

func (d Document) point() point {
	p := point{d.Latency, d.Sparsity, d.Support, d.Consistency, d.Stability, d.Fidelity}
	p[isSHAP+slices.Index([]explain.Form{explain.AsSHAP, explain.AsLIME, explain.AsRules, explain.AsContrast}, d.Form)] = 1
	if d.Brief {
		p[isBrief] = 1
	}
	return p
}

func scaled(rows [][Candidates]Document) (halves [2][][Candidates]point) {
	low := rows[0][0].point()
	high := low
	for r := 0; r < len(rows); r += 2 {
		for _, d := range rows[r] {
			for i, v := range d.point() {
				low[i], high[i] = min(low[i], v), max(high[i], v)
			}
		}
	}
	for r, row := range rows {
		var points [Candidates]point
		for c, d := range row {
			points[c] = d.point()
			for i, v := range points[c][:measures] {
				if high[i] > low[i] {
					v = (v - low[i]) / (high[i] - low[i])
				}
				points[c][i] = max(0, min(1, v))
			}
		}
		halves[r%2] = append(halves[r%2], points)
	}
	return halves
}

// Describe implements Environment. Of the rules, "nearest" shows the documents nearest to the estimated ideal,
// "always-shap" and "always-lime" do so within one form, and "oracle" knows the true ideal.
func (e *Explanations) Describe() Description {
	return Description{Goals: e.names, StateWidth: len(e.names) + dimensions + marks + 1, ItemWidth: dimensions + 1,
		Discount: 0.95, Rules: []string{"always-shap", "always-lime", "nearest", "oracle"}, Steps: 60_000, Users: 500, Seeds: 10}
}

// Start implements Environment.
func (e *Explanations) Start(v Visit) Session {
	r := &reader{env: e, visit: v, user: v.random(ofUser), catalogue: v.random(ofCandidates), rows: e.rows[v.Goal][0], estimate: e.usual[v.Goal], patience: patience}
	if v.HeldOut {
		r.rows = e.rows[v.Goal][1]
	}
	if v.Blind {
		r.estimate = e.usual[len(e.names)]
	}
	draw := r.user.Float64()
	for kind, share := range e.shares(v.Goal) {
		if r.ideal = kinds[kind]; draw < share {
			break
		}
		draw -= share
	}
	for i, v := range r.ideal {
		r.ideal[i] = max(0, min(1, v+tasteSpread*r.user.NormFloat64()))
	}
	r.deal()
	return r
}

type reader struct {
	env             *Explanations
	visit           Visit
	user, catalogue *rand.Rand
	rows            [][Candidates]point

	ideal, estimate point
	patience        float64
	steps           int
	clicks          [marks]float64
	offered         [Candidates]point
}

// deal draws a row. Its documents are shuffled so that a place in the list tells a policy nothing.
func (r *reader) deal() {
	r.offered = r.rows[r.catalogue.IntN(len(r.rows))]
	r.catalogue.Shuffle(Candidates, func(i, j int) { r.offered[i], r.offered[j] = r.offered[j], r.offered[i] })
}

func (r *reader) State(dst []float32) {
	if !r.visit.Blind {
		dst[r.visit.Goal] = 1
	}
	dst = dst[len(r.env.names):]
	for i, v := range r.estimate {
		dst[i] = float32(v)
	}
	for i, count := range r.clicks {
		dst[dimensions+i] = float32(count / patience)
	}
	dst[dimensions+marks] = float32(r.steps) / patience
}

func (r *reader) Item(dst []float32, candidate int) {
	for i, v := range r.offered[candidate] {
		dst[i] = float32(v)
	}
	dst[dimensions] = float32((indifference - r.estimate.distance(&r.offered[candidate])) / choiceScale)
}

func (r *reader) Appeal(dst []float64) {
	for i := range r.offered {
		dst[i] = appealAt(r.estimate.distance(&r.offered[i]))
	}
}

func appealAt(distance float64) float64 { return math.Exp((indifference - distance) / choiceScale) }

// truth returns each candidate's real appeal, and its reward as its worth.
func (r *reader) truth() slate.Items {
	it := slate.Items{Appeal: make([]float64, Candidates), Worth: make([]float64, Candidates)}
	for i := range r.offered {
		distance := r.ideal.distance(&r.offered[i])
		it.Appeal[i], it.Worth[i] = appealAt(distance), 1-distance
	}
	if r.env.Reward == "paper" {
		nearest := slices.Max(it.Worth)
		for i, worth := range it.Worth {
			if it.Worth[i] = 0; worth == nearest {
				it.Worth[i] = 1
			}
		}
	}
	return it
}

func (r *reader) Follow(rule string) []int {
	if rule == "oracle" {
		return slate.Exact(r.truth(), SlateSize)
	}
	return slate.Largest(Candidates, SlateSize, func(i int) float64 {
		d := &r.offered[i]
		if rule == "always-shap" && d[isSHAP] == 0 || rule == "always-lime" && d[isLIME] == 0 {
			return math.Inf(-1)
		}
		return -r.estimate.distance(d)
	})
}

func (r *reader) Step(shown []int) (pick int, reward float64, done bool) {
	truth := r.truth()
	if pick = slate.Pick(truth.Appeal, shown, r.user.Float64()); pick != slate.None {
		taken := &r.offered[pick]
		reward = truth.Worth[pick]
		for i, v := range taken {
			r.estimate[i] += estimateStep * (v - r.estimate[i])
		}
		for i, mark := range taken[measures:] {
			r.clicks[i] += mark
		}
		if r.env.Trust {
			r.patience += trustRefund * taken[fidelity]
		}
	}
	r.patience--
	r.steps++
	r.deal()
	return pick, reward, r.patience <= 0 || r.steps == longestVisit
}
