package studypage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/session"
	"github.com/educe-ilp/educe/internal/testkit"
	"github.com/educe-ilp/educe/internal/web"
	"github.com/educe-ilp/educe/internal/web/browser"
)

// player answers everything rightly in a browser, by looking up what is on the screen in the study.
type player struct {
	*browser.Tab
	site
	t    *testing.T
	name string
	shot map[string]bool
}

func (p player) screen() *session.Screen {
	token := browser.Eval[string](p.Tab, "Object.values(localStorage)[0]")
	return testkit.Must(p.run.Find(token).Screen(time.Now()))
}

func (p player) item(s *session.Screen) *design.Item {
	for _, b := range p.run.Design.Blocks {
		for _, item := range b.Items {
			shown := item.Display
			shown.Question, shown.Picture = s.Item.Question, s.Item.Picture
			if b.Title == s.Title && (item.Question == "" || item.Question == s.Item.Question) && fmt.Sprint(shown) == fmt.Sprint(*s.Item) {
				return &item
			}
		}
	}
	panic("the screen shows no item of the study")
}

// look takes the first screenshot of each sort of screen, and checks that it needs no sideways scrolling.
func (p player) look(s *session.Screen) {
	sort := fmt.Sprint(s.Title, s.Kind, s.Number == s.Items-1)
	if !p.shot[sort] {
		p.shot[sort] = true
		p.Shoot(fmt.Sprintf("%s-%02d-%s", p.name, s.Step, s.Kind))
		if browser.Eval[bool](p.Tab, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
			p.t.Errorf("%s, step %d, is wider than the screen", p.name, s.Step)
		}
	}
}

func (p player) play() {
	p.Wait("#agree")
	p.Shoot(p.name + "-00-consent")
	p.Click("#agree")
	for step := 0; ; step++ {
		p.Wait(fmt.Sprintf(`main[data-step="%d"]:not([data-kind=consent])`, step))
		s := p.screen()
		if s.Kind == session.Question {
			p.answer(p.item(s))
		} else if s.Kind == session.Feedback && !strings.Contains(p.Text("#verdict"), "is right") {
			p.t.Errorf("step %d says %q of the right answer", step, p.Text("#verdict"))
		} else if s.Practice {
			p.Click("#practice button:enabled")
			p.Wait("#practice .o")
		}
		if s.Explanation != "" {
			p.Wait("#teaching .headline")
		}
		if p.look(s); s.Kind == session.Debrief {
			return
		}
		p.Click("#next:enabled")
	}
}

func (p player) answer(item *design.Item) {
	switch right := item.Right(); {
	case item.Board != "":
		p.Click(fmt.Sprintf(`.territory[value="%s"]`, right[0]))
	case item.Options != nil:
		p.Press(fmt.Sprint(1 + max(slices.IndexFunc(item.Options, func(o string) bool { return slices.Contains(right, o) }), 0)))
	case item.IsOrder():
		order := strings.Fields(right[0])
		p.Click(fmt.Sprintf(`button.fruit[value=%s]`, order[1]))
		p.Press(strings.ToLower(order[0]))
		if got := p.Text(`#reading[data-weighings="1"]`); got != order[0]+" is lighter than "+order[1]+"." {
			p.t.Errorf("the balance says %q on %s", got, right[0])
		}
		p.Type("#order", strings.ToLower(strings.Join(order, "")))
	default:
		p.Type("textarea", "=<i>so")
	}
}

func made(t *testing.T, source, target string) *design.Study {
	task := testkit.Must(educe.Load(t.Context(), examples+source, educe.LoadOptions{Target: target}))
	model := testkit.Must(educe.Learn(t.Context(), task, educe.Options{})).Model
	var file strings.Builder
	testkit.Must(model.Study(t.Context(), task, educe.StudyOptions{Items: 2}, educe.Options{})).Write(&file)
	return testkit.Must(design.Parse("study.yaml", file.String(), nil))
}

func TestEachKindOfStudyIsPlayedToTheEnd(t *testing.T) {
	for _, c := range []struct {
		name  string
		study *design.Study
		phone bool
	}{
		{"island", shipped("island"), true},
		{"fruit", shipped("merge-sort"), true},
		{"trains", made(t, "trains", ""), false},
		{"churn", made(t, "churn/churn.csv", "churned"), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			tab := browser.Start(t)
			if c.phone {
				tab.Phone()
			}
			c.study.Arms, c.study.Completion.Finished = c.study.Arms[1:2], "C0DE"
			s := serve(t, c.study, web.Options{})
			tab.Go(s.URL + "?PROLIFIC_PID=abc&STUDY_ID=s&SESSION_ID=1")
			player{tab, s, t, c.name, map[string]bool{}}.play()
			if link := browser.Eval[string](tab, `document.querySelector("#return").href`); link != "https://app.prolific.com/submissions/complete?cc=C0DE" {
				t.Errorf("the link back is %s", link)
			}
			person, want := s.run.Records(time.Now()).People[0], 0
			for _, b := range c.study.Blocks {
				if b.Phase != design.Aptitude {
					want += len(b.Items)
				}
			}
			if person.Status != record.Finished || len(person.Responses) != want {
				t.Errorf("%s with %d responses, want %d", person.Status, len(person.Responses), want)
			}
			for _, r := range person.Responses {
				if r.Phase != record.Written && r.Score != 1 || r.Seconds <= 0 || len(strings.Fields(r.Answer)) == len(strings.Fields(r.Labels)) && r.Phase == record.Post && r.Comparisons == "" {
					t.Errorf("kept %+v", r)
				}
			}
		})
	}
}

const small = `version: 1
title: <b>Small</b>
consent: Agree?
debrief: Done.
abandon_minutes: 30
arms: [{name: aided & abetted, explanation: mine}]
concepts: [{name: c}]
blocks:
  - name: learn
    phase: train
    items: [{id: a, concept: c, picture: dot.svg, question: "Which?", options: [<i>one</i>, two], key: two, explanations: {mine: <u>Because</u>}}]
  - name: quick
    phase: post
    seconds: 1
    items: [{id: b, concept: c, question: "Quick!", options: [one, two], key: two}]
  - name: say
    phase: written
    items: [{id: w, about: a, question: "Why?"}]
`

func smallStudy() *design.Study {
	return testkit.Must(design.Parse("small.yaml", small, fstest.MapFS{"dot.svg": {Data: []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`)}}))
}

func TestPreviewKeyboardReloadTimeLimitAndWithdrawal(t *testing.T) {
	tab := browser.Start(t)
	s := serve(t, smallStudy(), web.Options{})
	tab.Go(s.URL + "researcher?token=" + s.Token)
	tab.Click(`a[href*=preview]`)
	tab.Click("#agree")
	tab.Click("#skip")
	tab.Wait("textarea")
	if people := s.run.Records(time.Now()).People; people != nil {
		t.Errorf("a preview enrolled %v", people)
	}

	tab.Go(s.URL + "?PROLIFIC_PID=%3Ci%3Eme")
	tab.Wait("#agree")
	tab.Press("\t\r")
	tab.Wait("main[data-kind=question]")
	if !browser.Eval[bool](tab, `document.querySelector(".card img").src.startsWith("data:image/svg")`) {
		t.Error("the item has no picture")
	}
	tab.Press("1\r")
	tab.Wait("main[data-kind=feedback]")
	tab.Reload()
	if got := tab.Text("main[data-kind=feedback]"); !strings.Contains(got, "<i>one</i>") || !strings.Contains(got, "<u>Because</u>") || !strings.Contains(got, "<b>Small</b>") {
		t.Errorf("after a reload the page says %q", got)
	}
	tab.Press("\r")
	tab.Wait("textarea") // the second item's time runs out
	if got := s.run.Records(time.Now()).People[0].Responses; got[0].Answer != "<i>one</i>" || got[1].Answer != "" || got[1].Seconds != 1 {
		t.Errorf("kept %+v", got)
	}
	tab.Type("textarea", "half a thou")
	tab.Reload()
	tab.Wait("textarea")
	if got := browser.Eval[string](tab, `document.querySelector("textarea").value`); got != "half a thou" {
		t.Errorf("after a reload the answer is %q", got)
	}

	tab.Go(s.URL + "researcher")
	if got := tab.Text("body"); !strings.Contains(got, "<i>me") || tab.Text("#enrolled") != "1" {
		t.Errorf("the researcher sees %q", got)
	}
	tab.Shoot("researcher")
	tab.Go(s.URL + "?PROLIFIC_PID=%3Ci%3Eme")
	tab.Click(".withdraw summary")
	tab.Click("#withdraw")
	tab.Wait("main[data-kind=withdrawn]")
	if p := s.run.Records(time.Now()).People[0]; p.Status != record.Withdrew || p.Responses != nil {
		t.Errorf("kept %+v", p)
	}
}
