package picker

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend"
	"github.com/educe-ilp/educe/internal/testkit"
	"github.com/educe-ilp/educe/internal/web"
	"github.com/educe-ilp/educe/internal/web/browser"
)

// learned returns the page for a model that is learned from a table.
func learned(t *testing.T, method string, load func(educe.LoadOptions) (*educe.Task, error), target string) *Page {
	model := testkit.Must(educe.Learn(t.Context(), testkit.Must(load(educe.LoadOptions{Target: target})), educe.Options{Method: method})).Model
	return newPage(t, testkit.Must(model.Casebook(t.Context(), testkit.Must(load(educe.LoadOptions{For: model})), educe.Options{})))
}

func newPage(t *testing.T, cases Cases) *Page {
	log := testkit.Must(recommend.CreateLog(filepath.Join(t.TempDir(), "choices.db")))
	t.Cleanup(func() { log.Close() })
	return &Page{Model: "churn.model", Table: "churn.csv", Cases: cases, Recommender: &recommend.Recommender{Policy: recommend.Default(), Log: log}}
}

// open shows a page in a browser, from a server on loopback.
func open(t *testing.T, p *Page) *browser.Tab {
	server, stopped := testkit.Must(web.Listen(web.Options{})), make(chan error)
	go func() { stopped <- server.Serve(t.Context(), p.Handler()) }()
	t.Cleanup(func() { <-stopped })
	tab := browser.Start(t)
	tab.Go(server.URL)
	awaitRow(tab, 1)
	return tab
}

func awaitRow(tab *browser.Tab, row int) {
	tab.Wait(fmt.Sprintf(`#slate[data-row="%d"][aria-busy=false]`, row))
}

func formAt(tab *browser.Tab, place int) string {
	return browser.Eval[string](tab, fmt.Sprintf(`document.querySelector("#slate").children[%d].dataset.form`, place))
}

func TestPageAdaptsToAPersonInABrowser(t *testing.T) {
	p := learned(t, "auto", func(o educe.LoadOptions) (*educe.Task, error) {
		return educe.Load(t.Context(), "../../../examples/churn/churn.csv", o)
	}, "churned")
	tab := open(t, p)
	tab.Shoot("picker-first")
	liked := formAt(tab, 2)
	for row := 1; row <= 8; row++ {
		tab.Click(`#slate [data-form=` + liked + `] button`)
		tab.Wait("#slate .picked")
		tab.Click("#next")
		awaitRow(tab, row+1)
	}
	tab.Reload()
	awaitRow(tab, 9)
	if got, basis := formAt(tab, 0), tab.Text("#basis"); got != liked || !strings.Contains(basis, "last 8 choices") {
		t.Errorf("after eight picks of %s, the first is %s: %s", liked, got, basis)
	}

	tab.Click("#goals [value=learn]")
	awaitRow(tab, 9)
	tab.Press("0")
	tab.Wait("#next.primary")
	history := testkit.Must(p.Recommender.Log.History(""))
	if last := history[len(history)-1]; len(history) != 9 || last.Goal != recommend.Learn || last.Row != 9 || last.Pick != -1 {
		t.Errorf("the last of %d choices is %+v", len(history), last)
	}

	tab.Type("#find", "c1777\r")
	awaitRow(tab, 777)
	tab.Click("#slate article button")
	tab.Wait("#slate .picked")
	tab.Shoot("picker-picked")
	tab.Phone()
	tab.Shoot("picker-phone")
	if browser.Eval[bool](tab, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
		t.Error("the page is wider than a phone")
	}
}

func TestCellsStayText(t *testing.T) {
	const column, yes = `<img src=x id="planted">`, `<b id="planted">yes</b>`
	var cells [][]string
	for i := range 40 {
		cells = append(cells, []string{[]string{yes, "plain"}[i%2], []string{yes, "no"}[i%2]})
	}
	for _, method := range []string{"auto", "forest"} {
		tab := open(t, learned(t, method, func(o educe.LoadOptions) (*educe.Task, error) {
			return educe.FromRows(t.Context(), []string{column, "class"}, cells, o)
		}, "class"))
		if browser.Eval[bool](tab, `!!document.querySelector("#planted")`) || !strings.Contains(tab.Text("#header"), column) || !strings.Contains(tab.Text("#slate"), yes) {
			t.Errorf("with %s, markup in a table was not shown as text:\n%s", method, tab.Text("main"))
		}
	}
}

// fading is a table whose LIME is faithful on its first rows only. On its last row nothing is.
type fading struct{}

func (fading) Header() []string                            { return []string{"x"} }
func (fading) Rows() int                                   { return 60 }
func (fading) Cells(int) []string                          { return []string{"1"} }
func (fading) Answer(context.Context, int) (string, error) { return "yes", nil }

func (fading) Explanations(_ context.Context, row int) ([]*explain.Explanation, error) {
	lime := &explain.Explanation{Form: explain.AsLIME, Quality: explain.Quality{Fidelity: 0.95}}
	if row > 20 {
		lime.Quality.Fidelity = 0.69
	}
	if row == 60 {
		return []*explain.Explanation{lime}, nil
	}
	return []*explain.Explanation{lime, {Form: explain.AsSHAP, Quality: explain.Quality{Fidelity: 1}}}, nil
}

func post(p *Page, path, body string, reply any) int {
	w := httptest.NewRecorder()
	p.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	json.Unmarshal(w.Body.Bytes(), reply)
	return w.Code
}

func TestUnfaithfulIsNeverOfferedHoweverWellLiked(t *testing.T) {
	p := newPage(t, fading{})
	p.Recommender.Explore = 0.5
	for row := 1; row <= 60; row++ {
		var reply offerReply
		if status := post(p, "/offer", fmt.Sprintf(`{"row": %d}`, row), &reply); status != http.StatusOK {
			t.Fatal(status)
		}
		offered := false
		for place, c := range reply.Slate {
			if c.Form == explain.AsLIME {
				offered = post(p, "/choice", fmt.Sprintf(`{"offer": %d, "place": %d}`, reply.Offer, place), nil) == http.StatusOK
			}
		}
		if offered != (row <= 20) || len(reply.Withheld) > 0 == offered || reply.Offer == 0 != (row == 60) {
			t.Errorf("row %d gives %+v", row, reply)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	p := newPage(t, fading{})
	for request, want := range map[[2]string]string{
		{"/offer", `{"row": 0}`}:                "there is no row 0",
		{"/offer", `{"row": 61}`}:               "from 1 to 60",
		{"/offer", `{"row": 1, "goal": "win"}`}: "there is no goal",
		{"/offer", `{"row": "1"}`}:              "not the JSON",
		{"/choice", `{"offer": 1}`}:             "give the place",
		{"/choice", `{"offer": 1, "place": 0}`}: "no such explanation",

		{"/offer", `{"row": 1, "person": "` + strings.Repeat("x", 101) + `"}`}: "at most 100",
	} {
		var reply struct{ Error string }
		if status := post(p, request[0], request[1], &reply); status/100 != 4 || !strings.Contains(reply.Error, want) {
			t.Errorf("%v gives %d, %q", request, status, reply.Error)
		}
	}
}
