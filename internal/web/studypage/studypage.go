// Package studypage serves a study: one page for participants, which a script
// fills from JSON, and a private page on which the researcher follows progress.
package studypage

import (
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/study/session"
	"github.com/educe-ilp/educe/internal/web"
)

//go:embed assets
var assets embed.FS

// request is the body of every post. Each action reads the fields that it needs.
type request struct {
	Token        string           `json:"token"`
	Prolific     session.Prolific `json:"prolific"`
	Arm          string           `json:"arm"`
	Step         int              `json:"step"`
	Answer       string           `json:"answer"`
	Milliseconds int32            `json:"milliseconds"`
	Weighings    int              `json:"weighings"`
	Left         string           `json:"left"`
	Right        string           `json:"right"`
}

type site struct {
	run  *session.Run
	warn func(error)

	mu         sync.Mutex
	buckets    map[*session.Person]*web.Bucket
	enrolments web.Bucket
}

// Handler returns the pages of a study. Warn is told of any failure to store.
func Handler(run *session.Run, server *web.Server, warn func(error)) http.Handler {
	s := &site{run: run, warn: warn, buckets: map[*session.Person]*web.Bucket{}}
	files, _ := fs.Sub(assets, "assets") // the folder is embedded
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /explanation.css", web.Asset("text/css", explain.Style))
	mux.Handle("GET /researcher", server.Private(http.HandlerFunc(s.progress)))
	mux.Handle("GET /responses.csv", server.Private(http.HandlerFunc(s.responses)))
	mux.Handle("POST /api/preview", server.Private(s.begin(func(q request, now time.Time) (*session.Person, error) { return run.Preview(q.Token, q.Arm, now) })))
	mux.Handle("POST /api/enrol", s.begin(func(q request, now time.Time) (*session.Person, error) { return run.Enrol(q.Token, q.Prolific, now) }))
	mux.Handle("POST /api/screen", s.act(run.Welcome, func(p *session.Person, _ request, now time.Time) (*session.Screen, error) { return p.Screen(now) }))
	mux.Handle("POST /api/skip", s.act(run.Welcome, func(p *session.Person, _ request, now time.Time) (*session.Screen, error) { return p.Skip(now) }))
	mux.Handle("POST /api/withdraw", s.act(run.Farewell, func(p *session.Person, _ request, now time.Time) (*session.Screen, error) { return p.Withdraw(now) }))
	mux.Handle("POST /api/answer", s.act(run.Welcome, func(p *session.Person, q request, now time.Time) (*session.Screen, error) {
		return p.Answer(q.Step, q.Answer, time.Duration(q.Milliseconds)*time.Millisecond, now)
	}))
	mux.Handle("POST /api/weigh", s.act(run.Welcome, func(p *session.Person, q request, now time.Time) (*session.Screen, error) {
		return p.Weigh(q.Step, q.Weighings, q.Left, q.Right, now)
	}))
	return mux
}

// allow limits the rate of one person's requests or, given nil, of all enrolments.
func (s *site) allow(w http.ResponseWriter, p *session.Person) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p == nil {
		return web.Rate{Every: 100 * time.Millisecond, Burst: 5000}.Allow(w, &s.enrolments)
	} else if s.buckets[p] == nil {
		s.buckets[p] = new(web.Bucket)
	}
	return web.Rate{Every: 100 * time.Millisecond, Burst: 200}.Allow(w, s.buckets[p])
}

// begin handles a request that starts a session.
func (s *site) begin(start func(request, time.Time) (*session.Person, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var q request
		if !web.ReadJSON(w, r, &q) || !s.allow(w, s.run.Find(q.Token)) {
			return
		}
		var screen *session.Screen
		p, err := start(q, time.Now())
		if err == nil {
			screen, err = p.Screen(time.Now())
		}
		s.reply(w, screen, err)
	}
}

// act handles a request within a session. A token that opens none gets the stranger's screen.
func (s *site) act(stranger func() *session.Screen, do func(*session.Person, request, time.Time) (*session.Screen, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var q request
		if !web.ReadJSON(w, r, &q) {
			return
		}
		if p := s.run.Find(q.Token); p == nil {
			web.WriteJSON(w, stranger())
		} else if s.allow(w, p) {
			screen, err := do(p, q, time.Now())
			s.reply(w, screen, err)
		}
	}
}

func (s *site) reply(w http.ResponseWriter, screen *session.Screen, err error) {
	if refusal, ok := errors.AsType[session.Refusal](err); ok {
		web.Refuse(w, http.StatusBadRequest, refusal.Error())
	} else if err != nil {
		s.warn(err)
		web.Refuse(w, http.StatusInternalServerError, "the server could not store this")
	} else {
		web.WriteJSON(w, screen)
	}
}
