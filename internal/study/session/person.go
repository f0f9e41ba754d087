package session

import (
	"database/sql"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
)

const (
	// MaxAnswer is the most characters in a written answer.
	MaxAnswer = 4000
	// MaxWeighings is the most for one item.
	MaxWeighings = 500
	// grace is how late an answer may arrive, for the network's sake.
	grace = 15 * time.Second
)

// Person is one participant's session. Goroutines may share it.
type Person struct {
	run                *Run
	id, armIndex       int
	arm                design.Arm
	plan               []step
	simulated, preview bool

	// The Run's lock guards these.
	tokenHash string
	from      Prolific
	standing  standing

	mu        sync.Mutex
	consented time.Time
	withdrew  bool
	done      []taken
	// weighings holds pairs such as "A-C", by step.
	weighings map[int][]string
}

// taken is a step that is behind a person. An answer is empty if the time ran out.
type taken struct {
	answer string
	// took is by the browser's clock, and at by the server's.
	took time.Duration
	at   time.Time
}

// standing is what randomisation needs to know of a person.
type standing struct {
	last               time.Time
	finished, withdrew bool
	excluded           string
}

func (s standing) status(d *design.Study, now time.Time) record.Status {
	switch {
	case s.withdrew:
		return record.Withdrew
	case s.finished:
		return record.Finished
	case now.Sub(s.last) > time.Duration(d.AbandonMinutes)*time.Minute:
		return record.Abandoned
	}
	return record.Active
}

// The reasons for an exclusion.
const (
	failedAttention = "failed attention checks"
	tooFast         = "answered too fast"
	farAptitude     = "aptitude far from the mean"
)

func (p *Person) stand() standing {
	s := standing{last: p.shown(), finished: len(p.done) == len(p.plan), withdrew: p.withdrew}
	rules, failures := p.run.Design.Exclude, 0
	var times []time.Duration
	for i, t := range p.done {
		switch at := p.plan[i]; {
		case !at.asks():
		case at.item.Attention && at.item.Score(t.answer) < 1:
			failures++
		case s.finished && !at.item.Attention && at.block.Phase == record.Post:
			times = append(times, t.took)
		}
	}
	slices.Sort(times)
	if n := len(times); rules.AttentionFailures > 0 && failures >= rules.AttentionFailures {
		s.excluded = failedAttention
	} else if n > 0 && (times[n/2]+times[(n-1)/2]).Seconds()/2 < rules.MedianSecondsBelow {
		s.excluded = tooFast
	}
	return s
}

// publish tells the Run how p stands.
func (p *Person) publish() {
	s := p.stand()
	p.run.mu.Lock()
	defer p.run.mu.Unlock()
	p.standing = s
}

// shown is when the present step was first sent.
func (p *Person) shown() time.Time {
	if len(p.done) == 0 {
		return p.consented
	}
	return p.done[len(p.done)-1].at
}

// write stores a change, unless p only previews.
func (p *Person) write(statement string, args ...any) error {
	if p.preview {
		return nil
	}
	return p.run.db.Put(statement, args...)
}

// moveTo hands the session to another browser.
func (p *Person) moveTo(hash string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.withdrew {
		return nil
	} else if err := p.write("UPDATE people SET token_hash = ? WHERE id = ?", hash, p.id); err != nil {
		return err
	}
	p.run.mu.Lock()
	defer p.run.mu.Unlock()
	delete(p.run.byToken, p.tokenHash)
	p.tokenHash = hash
	p.run.index(p)
	return nil
}

// Screen returns what p should be looking at.
func (p *Person) Screen(now time.Time) (*Screen, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.screen(now)
}

// late reports whether the present step's time is up. Time during which the server was down does not count.
func (p *Person) late(now time.Time) bool {
	limit := p.plan[len(p.done)].limit()
	return limit > 0 && now.Sub(p.shown()) > limit+grace && now.Sub(p.run.opened) > limit+grace
}

// Answer ends the numbered step, and returns the next screen. If that is not the present step, nothing changes: there is no second try.
func (p *Person) Answer(number int, answer string, took time.Duration, now time.Time) (*Screen, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.withdrew || number != len(p.done) || number == len(p.plan) {
		return p.screen(now)
	}
	s, item := p.plan[number], ""
	// Two clocks never quite agree, but a browser cannot have taken much longer than the server saw.
	took = min(max(took, 0), max(now.Sub(p.shown()), 0)+time.Second)
	if s.limit() > 0 {
		took = min(took, s.limit())
	}
	if s.asks() && !p.late(now) {
		var err error
		if answer, err = accept(s, answer); err != nil {
			return nil, err
		}
	} else {
		answer = ""
	}
	if s.asks() {
		item = s.item.ID
	}
	if err := p.write("INSERT INTO steps VALUES(?, ?, ?, ?, ?, ?)", p.id, number, item, answer, took.Milliseconds(), now.UnixMilli()); err != nil {
		return nil, err
	}
	p.done = append(p.done, taken{answer, took.Truncate(time.Millisecond), now})
	p.publish()
	return p.screen(now)
}

// accept returns an answer as it is kept, or refuses one that the item does not allow.
func accept(s step, answer string) (string, error) {
	choices := s.item.Choices()
	switch {
	case utf8.RuneCountInString(answer) > MaxAnswer:
		return "", Refusal("This answer is too long.")
	case answer == "" && (s.limit() > 0 || s.block.Phase == record.Written), slices.Contains(choices, answer):
		return answer, nil
	case choices != nil:
		return "", Refusal("Please choose one of the answers.")
	case s.item.IsOrder():
		letters := strings.Split(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return unicode.ToUpper(r)
			}
			return -1
		}, answer), "")
		if !slices.Equal(slices.Sorted(slices.Values(letters)), slices.Sorted(slices.Values(s.item.Fruit))) {
			return "", Refusal("Please give each fruit's letter once.")
		}
		return strings.Join(letters, " "), nil
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, answer)), nil
}

// Weigh puts two fruit on the balance, logs that, and returns the screen. The count is of
// the weighings that the browser has seen on this step; if there have been more, nothing changes.
func (p *Person) Weigh(number, count int, left, right string, now time.Time) (*Screen, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.withdrew || number != len(p.done) || number == len(p.plan) || count != len(p.weighings[number]) || p.late(now) {
		return p.screen(now)
	}
	s, pair := p.plan[number], left+"-"+right
	if !s.asks() || left == right || !slices.Contains(s.item.Fruit, left) || !slices.Contains(s.item.Fruit, right) {
		return nil, Refusal("Please choose two different fruit.")
	} else if count == MaxWeighings {
		return nil, Refusal("The balance cannot be used again on this question.")
	} else if err := p.write("INSERT INTO weighings VALUES(?, ?, ?, ?, ?)", p.id, number, count, pair, now.UnixMilli()); err != nil {
		return nil, err
	}
	p.weighings[number] = append(p.weighings[number], pair)
	return p.screen(now)
}

// Skip takes a preview to the next block. Anyone else stays where they are.
func (p *Person) Skip(now time.Time) (*Screen, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for from := len(p.done); p.preview && len(p.done) < len(p.plan) && p.plan[len(p.done)].block == p.plan[from].block; {
		p.done = append(p.done, taken{at: now})
	}
	return p.screen(now)
}

// Withdraw deletes all that is stored of p, from the disk too, except that someone in that arm withdrew.
func (p *Person) Withdraw(now time.Time) (*Screen, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.preview {
		if err := p.run.db.Write(func(tx *sql.Tx) error { return erase(tx, p.id) }); err != nil {
			return nil, err
		} else if err := p.run.db.Scrub(); err != nil {
			return nil, err
		}
	}
	p.withdrew, p.done, p.weighings = true, nil, nil
	p.run.forget(p)
	p.publish()
	return p.screen(now)
}
