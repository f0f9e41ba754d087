// Package session runs a study: it gives each person an arm, leads them through
// its screens, and keeps what they do in a store. Nothing is acknowledged until
// it is on the disk, and any request may be sent again without effect.
package session

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/store"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
)

// MaxPeople is the most enrolments in one study.
const MaxPeople = 100_000

// Refusal is a request that will not be granted however often it is sent. Its text is for the participant.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Prolific holds the parameters with which Prolific sends a person. They are empty for anyone else.
type Prolific struct {
	PID       string `json:"pid"`
	StudyID   string `json:"study_id"`
	SessionID string `json:"session_id"`
}

// Run is a study with its store open. Goroutines may share it.
type Run struct {
	Design *design.Study
	db     *store.DB
	opened time.Time
	// simulated marks everyone who enrols.
	simulated bool

	// mu guards what follows, and each Person's standing and identity. It is never held while the disk is awaited.
	mu      sync.Mutex
	people  []*Person
	lastID  int
	byToken map[string]*Person
	byPID   map[string]*Person
}

// Open opens or makes the store of a study. It refuses a design other than the one that people have enrolled in.
func Open(d *design.Study, path string) (*Run, error) { return open(d, path, false) }

func open(d *design.Study, path string, simulated bool) (*Run, error) {
	db, err := store.Open(path, format())
	if err != nil {
		return nil, err
	}
	r := &Run{Design: d, db: db, opened: time.Now(), simulated: simulated}
	if err := r.load(); err != nil {
		db.Close()
		return nil, diag.At(diag.Place{File: path}, "%v", err)
	}
	return r, nil
}

func (r *Run) load() error {
	c, err := read(r.db)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(c.people, func(p *Person) bool { return p.simulated != r.simulated }):
		return errors.New("real and simulated people are never kept together; name another store")
	case r.simulated: // a dry run is never carried on
		c = &contents{}
	case c.source != "" && !r.isFrozen(c):
		return errors.New("the design was frozen when the first person enrolled, on " + time.UnixMilli(c.frozenAt).UTC().Format("2 January 2006") +
			", and the study file or a picture has changed since; get the frozen file back with educe study export --design, or start afresh with another --store")
	}
	return r.adopt(c.people)
}

// isFrozen reports whether the design is the one in the store.
func (r *Run) isFrozen(c *contents) bool {
	frozen, err := design.Parse("", c.source, nil)
	return err == nil && frozen.Same(r.Design) && c.pictures == r.Design.PictureDigest()
}

// adopt takes in the people read from a store.
func (r *Run) adopt(people []*Person) error {
	r.people, r.byToken, r.byPID = people, map[string]*Person{}, map[string]*Person{}
	for _, p := range people {
		arm := slices.IndexFunc(r.Design.Arms, func(a design.Arm) bool { return a.Name == p.arm.Name })
		if arm >= 0 {
			r.seat(p, arm)
		}
		if arm < 0 || len(p.done) > len(p.plan) {
			return errors.New("the store's people do not fit its design")
		}
		r.lastID, p.standing = p.id, p.stand()
		r.index(p)
	}
	return nil
}

func (r *Run) seat(p *Person, arm int) {
	p.run, p.armIndex, p.arm = r, arm, r.Design.Arms[arm]
	p.plan = planOf(r.Design, p.arm, p.id)
}

func (r *Run) index(p *Person) {
	if p.tokenHash != "" {
		r.byToken[p.tokenHash] = p
	}
	if p.from.PID != "" {
		r.byPID[p.from.PID] = p
	}
}

// forget takes away the ways in which p is found.
func (r *Run) forget(p *Person) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byToken, p.tokenHash)
	delete(r.byPID, p.from.PID)
	p.tokenHash, p.from = "", Prolific{}
}

// Close closes the store.
func (r *Run) Close() error { return r.db.Close() }

// hashOf keeps tokens out of the store, so that a copy of it opens no session.
func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Find returns the person whose browser holds this token, or nil.
func (r *Run) Find(token string) *Person {
	hash := hashOf(token)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byToken[hash]
}

func checkIdentity(token string, from Prolific) error {
	if len(token) < 26 || len(token) > 128 || max(len(from.PID), len(from.StudyID), len(from.SessionID)) > 128 {
		return Refusal("This link is not a valid one.")
	}
	return nil
}

// Enrol records consent and gives an arm. The browser makes the token at random, so that it can ask again if the reply is lost.
// Someone from Prolific who has begun gets their session back if their whole link is the same.
func (r *Run) Enrol(token string, from Prolific, now time.Time) (*Person, error) {
	if err := checkIdentity(token, from); err != nil {
		return nil, err
	}
	hash := hashOf(token)
	r.mu.Lock()
	if known := r.byToken[hash]; known != nil {
		r.mu.Unlock()
		return known, nil
	} else if begun := r.byPID[from.PID]; begun != nil {
		same := from.SessionID != "" && begun.from == from
		r.mu.Unlock()
		if !same {
			return nil, Refusal("You have already begun this study. Please go on in the browser in which you began.")
		}
		return begun, begun.moveTo(hash)
	} else if len(r.people) >= MaxPeople {
		r.mu.Unlock()
		return nil, Refusal("This study is full.")
	}
	r.lastID++
	p := &Person{id: r.lastID, simulated: r.simulated, tokenHash: hash, from: from, consented: now, weighings: map[int][]string{}, standing: standing{last: now}}
	r.seat(p, chooseArm(r.places(now), r.Design.Seed, p.id))
	p.mu.Lock() // a repeat of this request waits here until the person is stored
	defer p.mu.Unlock()
	r.people = append(r.people, p)
	r.index(p)
	r.mu.Unlock()

	err := r.db.Write(func(tx *sql.Tx) error { return r.insert(tx, p, hash, from) })
	if err != nil {
		r.forget(p)
		r.mu.Lock()
		defer r.mu.Unlock()
		p.withdrew, r.people = true, slices.DeleteFunc(r.people, func(other *Person) bool { return other == p })
		return nil, err
	}
	return p, nil
}

func (r *Run) insert(tx *sql.Tx, p *Person, hash string, from Prolific) error {
	var frozen bool
	err := tx.QueryRow("SELECT count(*) FROM design").Scan(&frozen)
	if err == nil && !frozen {
		_, err = tx.Exec("INSERT INTO design VALUES(?, ?, ?)", r.Design.Source, r.Design.PictureDigest(), p.consented.UnixMilli())
	}
	if err == nil {
		_, err = tx.Exec("INSERT INTO people VALUES(?, ?, ?, ?, ?)", p.id, p.arm.Name, p.simulated, hash, p.consented.UnixMilli())
	}
	if err == nil && from.PID != "" {
		_, err = tx.Exec("INSERT INTO prolific VALUES(?, ?, ?, ?)", p.id, from.PID, from.StudyID, from.SessionID)
	}
	return err
}

// places counts, for each arm, the people who are or may yet be in the analysis.
func (r *Run) places(now time.Time) []int {
	places := make([]int, len(r.Design.Arms))
	for _, p := range r.people {
		if s := p.standing.status(r.Design, now); (s == record.Active || s == record.Finished) && p.standing.excluded == "" {
			places[p.armIndex]++
		}
	}
	return places
}

// Preview starts a session in the named arm that is never stored, takes no place and freezes nothing.
func (r *Run) Preview(token, arm string, now time.Time) (*Person, error) {
	index := slices.IndexFunc(r.Design.Arms, func(a design.Arm) bool { return a.Name == arm })
	if index < 0 {
		return nil, Refusal("This study has no such arm.")
	} else if err := checkIdentity(token, Prolific{}); err != nil {
		return nil, err
	}
	p := &Person{preview: true, tokenHash: hashOf(token), consented: now, weighings: map[int][]string{}}
	r.seat(p, index)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byToken[p.tokenHash] == nil {
		r.index(p)
	}
	return r.byToken[p.tokenHash], nil
}
