// Package picker is the page of educe serve: a person states a goal, browses the rows
// of a table, is offered a slate of explanations for each, and picks the useful one.
package picker

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend"
	"github.com/educe-ilp/educe/internal/web"
)

var (
	//go:embed picker.html
	page string
	//go:embed picker.css
	style string
	//go:embed picker.js
	script string
)

// Cases is a table that a model can explain, row by row. Rows count from 1. Goroutines share it.
type Cases interface {
	Header() []string
	Rows() int
	// Cells returns a row as it was typed.
	Cells(row int) []string
	Answer(ctx context.Context, row int) (string, error)
	// Explanations returns one in each form that the model has.
	Explanations(ctx context.Context, row int) ([]*explain.Explanation, error)
}

// Page is what is served.
type Page struct {
	// Model and Table are the names to show.
	Model, Table string
	Cases        Cases
	Recommender  *recommend.Recommender

	recent recent
}

const (
	// pageRows is how many rows are listed at once.
	pageRows = 6
	// maxName is the most characters in a person's name.
	maxName = 100
)

// Handler returns the page and the requests that its script makes.
func (p *Page) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", web.Asset("text/html", page))
	mux.Handle("GET /picker.css", web.Asset("text/css", explain.Style+style))
	mux.Handle("GET /picker.js", web.Asset("text/javascript", script))
	mux.Handle("POST /rows", answer(p.rows))
	mux.Handle("POST /offer", answer(p.offer))
	mux.Handle("POST /choice", answer(p.choice))
	return mux
}

// refusal is a fault in the request.
type refusal struct{ error }

// answer serves a function from JSON to JSON.
func answer[Request, Reply any](do func(context.Context, Request) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if !web.ReadJSON(w, r, &request) {
			return
		}
		reply, err := do(r.Context(), request)
		if _, refused := errors.AsType[refusal](err); refused || errors.Is(err, recommend.ErrRefused) {
			web.Refuse(w, http.StatusUnprocessableEntity, err.Error())
		} else if err != nil {
			web.Refuse(w, http.StatusInternalServerError, err.Error())
		} else {
			web.WriteJSON(w, reply)
		}
	})
}

type rowsRequest struct {
	// Find keeps the rows in which some cell holds this text, in any letter case.
	Find string
	// From is the first row to consider. With Back, the rows before it are listed.
	From int
	Back bool
}

type listedRow struct {
	Number int      `json:"number"`
	Answer string   `json:"answer"`
	Cells  []string `json:"cells"`
}

type rowsReply struct {
	Model  string      `json:"model"`
	Table  string      `json:"table"`
	Total  int         `json:"total"`
	Header []string    `json:"header"`
	Rows   []listedRow `json:"rows"`
}

func (p *Page) rows(ctx context.Context, r rowsRequest) (rowsReply, error) {
	reply := rowsReply{Model: p.Model, Table: p.Table, Total: p.Cases.Rows(), Header: p.Cases.Header(), Rows: []listedRow{}}
	find, row, step := strings.ToLower(strings.TrimSpace(r.Find)), max(1, min(r.From, reply.Total+1)), 1
	if r.Back {
		row, step = row-1, -1
	}
	for ; row >= 1 && row <= reply.Total && len(reply.Rows) < pageRows && ctx.Err() == nil; row += step {
		if cells := p.Cases.Cells(row); slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(strings.ToLower(cell), find) }) {
			answer, err := p.Cases.Answer(ctx, row)
			if err != nil {
				return reply, refusal{err}
			}
			reply.Rows = append(reply.Rows, listedRow{row, answer, cells})
		}
	}
	if r.Back {
		slices.Reverse(reply.Rows)
	}
	return reply, nil
}

type offerRequest struct {
	Person, Goal string
	// Next, if it is a row, is explained ahead while the person reads.
	Row, Next int
}

// card is an explanation in a slate. A withheld one has no HTML.
type card struct {
	recommend.Item
	FidelityOf string        `json:"fidelity_of"`
	HTML       template.HTML `json:"html,omitempty"`
}

type offerReply struct {
	// Offer is the ID to answer. It is 0 if no explanation is faithful.
	Offer    int64   `json:"offer"`
	Slate    []card  `json:"slate"`
	Withheld []card  `json:"withheld"`
	Floor    float64 `json:"floor"`
	taste
}

// taste is what has been learned of a person under one goal, from so many of their choices.
type taste struct {
	Likings []recommend.Liking `json:"likings"`
	Choices int                `json:"choices"`
}

func (p *Page) offer(ctx context.Context, r offerRequest) (offerReply, error) {
	reply := offerReply{Slate: []card{}, Withheld: []card{}, Floor: recommend.FidelityFloor, taste: taste{Likings: []recommend.Liking{}}}
	goal, err := recommend.ParseGoal(r.Goal)
	switch {
	case err != nil:
		return reply, refusal{err}
	case r.Row < 1 || r.Row > p.Cases.Rows():
		return reply, refusal{fmt.Errorf("there is no row %d; choose one from 1 to %d", r.Row, p.Cases.Rows())}
	case utf8.RuneCountInString(r.Person) > maxName:
		return reply, refusal{fmt.Errorf("a name has at most %d characters", maxName)}
	}
	explanations, err := p.recent.explanations(ctx, p.Cases, r.Row)
	if err != nil {
		return reply, refusal{err} // to ask again would not help
	}
	if r.Next >= 1 && r.Next <= p.Cases.Rows() {
		defer func() { go p.recent.explanations(ctx, p.Cases, r.Next) }()
	}
	offered, items, withheld := recommend.Faithful(explanations)
	for _, c := range withheld {
		reply.Withheld = append(reply.Withheld, card{Item: c.Item, FidelityOf: c.Explanation.Quality.FidelityOf})
	}
	if len(items) == 0 {
		return reply, nil
	}
	o, err := p.Recommender.Offer(r.Person, goal, r.Row, items)
	if err != nil {
		return reply, err
	}
	for _, i := range o.Shown {
		e := *offered[i].Explanation
		e.Figures = nil // a card is too narrow for a drawing, and shows bars
		html, err := e.Fragment()
		if err != nil {
			return reply, err
		}
		reply.Slate = append(reply.Slate, card{items[i], e.Quality.FidelityOf, html})
	}
	reply.Offer = o.ID
	reply.taste, err = p.taste(o)
	return reply, err
}

type choiceRequest struct {
	Offer int64
	// Place is that of the useful explanation in the slate, from 0, or -1 for none.
	Place *int
}

func (p *Page) choice(_ context.Context, r choiceRequest) (taste, error) {
	if r.Place == nil {
		return taste{}, refusal{errors.New("give the place of the explanation in the slate, from 0, or -1 for none")}
	}
	o, err := p.Recommender.Log.Answer(r.Offer, *r.Place)
	if err != nil {
		return taste{}, err
	}
	return p.taste(o)
}

// taste tells of the forms that could have been in an offer.
func (p *Page) taste(o recommend.Offer) (taste, error) {
	policy, choices, err := p.Recommender.Adapted(o.Person)
	return taste{policy.Likings(o.Goal, o.Items), choices}, err
}
