package recommend

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// shelf has all forms, with qualities like those measured on a forest.
func shelf() []Item {
	return []Item{
		{Form: explain.AsProof, Fidelity: 1, Stability: 1, Size: 4, Cost: 4},
		{Form: explain.AsContrast, Fidelity: 1, Stability: 1, Size: 2, Cost: 900},
		{Form: explain.AsRules, Fidelity: 0.9, Stability: 0.8, Size: 3, Cost: 5000},
		{Form: explain.AsSHAP, Fidelity: 1, Stability: 1, Size: 12, Cost: 100},
		{Form: explain.AsSHAP, Brief: true, Fidelity: 0.75, Stability: 1, Size: 3, Cost: 100},
		{Form: explain.AsLIME, Fidelity: 0.72, Stability: 0.6, Size: 8, Cost: 10_000},
	}
}

func TestDefaultGoesByMeasuredQuality(t *testing.T) {
	for _, g := range Goals() {
		for _, good := range explain.Forms {
			items := Typical()
			for i := range items {
				if items[i].Fidelity, items[i].Stability = 0.75, 0.7; items[i].Form == good {
					items[i].Fidelity, items[i].Stability = 1, 1
				}
			}
			if got := items[Default().Plan(g, items, SlateSize)[0]].Form; got != good {
				t.Errorf("to %v, %s comes before %s, which is better in all that was measured", g, got, good)
			}
		}
	}
}

func TestSlateRepeatsAFormOnlyToFillItself(t *testing.T) {
	p := Default()
	p.appeal[Justify][formFeature(explain.AsSHAP)] = 9
	items := shelf()
	if got := p.Plan(Justify, items, 3); !slices.Equal(got, []int{3, 0, 1}) {
		t.Errorf("among five forms the slate is %v", got)
	}
	if got := p.Plan(Justify, items[3:], 3); !slices.Equal(got, []int{0, 2, 1}) {
		t.Errorf("among two forms the slate is %v", got)
	}
}

// insist has a person pick only one item, and none when it is absent. It returns how many choices it took
// for that item to come first and stay there.
func insist(history *[]Offer, g Goal, liked, choices int) (took int) {
	for n := range choices {
		o := Offer{Goal: g, Items: shelf(), Answered: true, Pick: slate.None}
		if o.Shown = Default().For(*history).Plan(g, o.Items, SlateSize); slices.Contains(o.Shown, liked) {
			o.Pick = liked
		}
		if o.Shown[0] != liked {
			took = n + 1
		}
		*history = append(*history, o)
	}
	return took
}

func TestAdaptsWithinTenChoices(t *testing.T) {
	for _, g := range Goals() {
		for first := range shelf() {
			var history []Offer
			if took := insist(&history, g, first, 30); took > 10 {
				t.Errorf("to %v, it took %d choices to put %+v first", g, took, shelf()[first])
			}
			for second := range shelf() {
				later := slices.Clone(history)
				if took := insist(&later, g, second, 12); took > 10 {
					t.Errorf("to %v, it took %d choices to turn from %+v to %+v", g, took, shelf()[first], shelf()[second])
				}
			}
		}
	}
}

func TestKeepsATasteForEachGoal(t *testing.T) {
	var history []Offer
	for range 3 {
		insist(&history, Debug, 2, 4)
		insist(&history, Learn, 1, 4)
	}
	p := Default().For(history)
	if debug, learn := p.Plan(Debug, shelf(), 1), p.Plan(Learn, shelf(), 1); debug[0] != 2 || learn[0] != 1 {
		t.Errorf("the first to debug is %v, and to learn %v", debug, learn)
	}
}

// crowd is people whose appeal for each item of the shelf is known, under each goal.
var crowd = [goalCount][]float64{{0.2, 0.3, 0.4, 0.1, 0.5, 2}, {1.5, 0.1, 0.2, 0.6, 0.2, 0.1}, {0.1, 0.2, 0.1, 1.2, 0.3, 0.7}}

// crowdLog has the crowd answer the default policy. After a pick of quitter, a session ends half of the time.
func crowdLog(sessions int, explore float64, quitter int) (log [][]Offer) {
	rng, id := rand.New(rand.NewPCG(5, 6)), int64(0)
	for n := range sessions {
		var session []Offer
		for more := true; more; {
			id++
			o := Offer{ID: id, Time: id, Person: string(rune('A' + n)), Goal: Goal(n % 3), Items: shelf(), Explore: explore, Answered: true}
			m := slate.Mixture{Planned: Default().Plan(o.Goal, o.Items, SlateSize), Candidates: len(o.Items), Explore: explore}
			o.Shown = m.Draw(rng)
			o.Propensity, o.SetPropensity, o.Pick = m.Propensity(o.Shown), m.SetPropensity(o.Shown), slate.Pick(crowd[o.Goal], o.Shown, rng.Float64())
			session, more = append(session, o), rng.IntN(10) > 0 && (o.Pick != quitter || rng.IntN(2) > 0)
		}
		log = append(log, session)
	}
	return log
}

const noQuitter = 99

func TestTrainRecoversTheChoiceModel(t *testing.T) {
	p := Train(crowdLog(6000, 1, noQuitter), nil)
	for g, want := range crowd {
		scored := p.score(Goal(g), shelf())
		for i, appeal := range scored.Appeal {
			if math.Abs(math.Log(appeal/want[i])) > 0.15 || math.Abs(scored.Worth[i]-1) > 0.25 {
				t.Errorf("to %v, item %d has appeal %.2f and worth %.2f, want %.2f and 1", Goal(g), i, appeal, scored.Worth[i], want[i])
			}
		}
	}
}

func TestTrainValuesWhatKeepsPeopleGoing(t *testing.T) {
	// Those who justify like item 5 best by far, but it drives them away.
	p := Train(crowdLog(6000, 1, 5), nil)
	scored := p.score(Justify, shelf())
	if plan := p.Plan(Justify, shelf(), SlateSize); slices.Max(scored.Appeal) != scored.Appeal[5] || slices.Contains(plan, 5) {
		t.Errorf("the slate is %v, from %+v", plan, scored)
	}
}

func TestMeasuredEffectsOutweighASlightLiking(t *testing.T) {
	first := func(effects ...Effect) explain.Form {
		return shelf()[Train(nil, effects).Plan(Justify, shelf(), 1)[0]].Form
	}
	if got := first(); got != explain.AsProof {
		t.Fatalf("with no study, %s is first", got)
	}
	if got := first(Effect{explain.AsRules, 0.2, 0.03}); got != explain.AsRules {
		t.Errorf("after a clear gain for rules, %s is first", got)
	}
	if got := first(Effect{explain.AsRules, 0.2, 0.5}); got != explain.AsProof {
		t.Errorf("after a gain for rules that is lost in its error, %s is first", got)
	}
}

func TestEvaluateRecoversAKnownValue(t *testing.T) {
	log, judged := crowdLog(600, 0.7, noQuitter), Train(crowdLog(900, 1, noQuitter), nil)
	truth, offers := 0.0, 0.0
	for _, session := range log {
		for n, o := range session {
			clicks := slate.Items{Appeal: crowd[o.Goal], Worth: []float64{1, 1, 1, 1, 1, 1}}
			truth += clicks.Value(judged.For(session[:n]).Plan(o.Goal, o.Items, SlateSize))
			offers++
		}
	}
	truth /= offers
	r, seen := Evaluate(log, Judging{Policy: judged, Threads: 2})
	if !r.Enough || seen == 0 || r.Logged.Interval[1] > truth-0.05 {
		t.Fatalf("got %+v, %+v and %d seen; the truth is %.3f", r, r.Estimates, seen, truth)
	}
	for _, interval := range [][2]float64{r.InversePropensity.Interval, r.SelfNormalised.Interval, r.DoublyRobust.Interval} {
		if interval[0] > truth || interval[1] < truth {
			t.Errorf("the truth is %.3f, outside an interval of %+v", truth, r.Estimates)
		}
	}
	if r, _ := Evaluate(crowdLog(100, 0, noQuitter), Judging{}); r.Enough {
		t.Errorf("a log with no exploration gives %+v", r.Estimates)
	}
}

func TestBriefVersionLosesFidelityAndStillAddsUp(t *testing.T) {
	attribution := func(form explain.Form, fidelity float64, effects ...float64) *explain.Explanation {
		e := &explain.Explanation{Form: form, Attribution: &explain.Attribution{}, Quality: explain.Quality{Fidelity: fidelity, Size: len(effects)}}
		for _, effect := range effects {
			e.Attribution.Shares = append(e.Attribution.Shares, explain.Share{Effect: effect})
		}
		return e
	}
	steep, flat := attribution(explain.AsSHAP, 1, 4, -3, 1, -1, -1), attribution(explain.AsLIME, 0.9, 1, 1, 1, 1, 1, 1)
	offered, items, withheld := Faithful([]*explain.Explanation{steep, flat,
		attribution(explain.AsLIME, 0.69, 1), attribution(explain.AsSHAP, 1), attribution(explain.AsLIME, math.NaN(), 1), {Form: explain.AsContrast, Quality: explain.Quality{Fidelity: 1}}})
	want := []Item{{Form: explain.AsSHAP, Fidelity: 1, Size: 5}, {Form: explain.AsSHAP, Brief: true, Fidelity: 0.8, Size: 3}, {Form: explain.AsLIME, Fidelity: 0.9, Size: 6}}
	if !slices.Equal(items, want) || len(withheld) != 2 {
		t.Fatalf("offered %+v and withheld %+v", items, withheld)
	}
	if shares := offered[1].Explanation.Attribution.Shares; len(shares) != 4 || shares[3].Effect != -2 || steep.Attribution.Shares[3].Effect != -1 {
		t.Errorf("the brief shares are %+v, and the whole %+v", shares, steep.Attribution.Shares)
	}
}

func TestBestEqualsComputingEveryForm(t *testing.T) {
	rng, spared := rand.New(rand.NewPCG(7, 8)), 0
	for range 2000 {
		p, g := Default(), Goal(rng.IntN(3))
		for i := range featureCount {
			p.appeal[g][i] += rng.NormFloat64()
			p.future[g][i] = rng.NormFloat64() / 5
		}
		var all []*explain.Explanation
		for _, form := range explain.Forms {
			e := &explain.Explanation{Form: form, Foil: &explain.Foil{}, Rules: []explain.Rule{{}},
				Quality: explain.Quality{Fidelity: 0.6 + 0.4*rng.Float64(), Stability: rng.Float64(), Size: rng.IntN(30), Cost: 1 << rng.IntN(30)}}
			if isAttribution(form) {
				e.Attribution = &explain.Attribution{Shares: []explain.Share{{Effect: 9}, {Effect: 3}, {Effect: 2}, {Effect: 1}}}
			}
			all = append(all, e)
		}
		spared += len(all)
		got, err := p.Best(g, explain.Forms[:], func(form explain.Form) (*explain.Explanation, error) {
			spared--
			return all[slices.Index(explain.Forms[:], form)], nil
		})
		var want *explain.Explanation
		if offered, items, _ := Faithful(all); items != nil {
			want = offered[p.Plan(g, items, 1)[0]].Explanation
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
	if spared == 0 {
		t.Error("every form was computed")
	}
}
