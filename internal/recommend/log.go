package recommend

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
	"github.com/educe-ilp/educe/internal/store"
)

// Offer is a slate that a person was shown, and what they made of it.
type Offer struct {
	// ID rises with each offer in a log, and Time is in Unix milliseconds. Both are 0 for an offer from a table.
	ID, Time int64
	Person   string
	Goal     Goal
	// Model and Policy are Fingerprints, and Row counts from 1.
	Model, Policy string
	Row           int

	// Items holds the faithful candidates, and Shown the indexes of the slate, in order unless it is Unordered.
	Items     []Item
	Shown     []int
	Unordered bool
	// Explore is the chance that the slate was drawn at random. Propensity is the chance
	// of this slate in this order, and SetPropensity that of its items in any.
	Explore, Propensity, SetPropensity float64

	// Pick is an index into Items, or slate.None. It counts only once the offer is Answered.
	Answered bool
	Pick     int
}

// Log is a file of offers. It holds no cell of any table. Goroutines may share it.
type Log struct {
	db   *store.DB
	path string
}

func logFormat() store.Format {
	return store.Format{Name: "log of choices", ID: 0x65646368, Version: 1, Schema: `
CREATE TABLE offer (
	id INTEGER PRIMARY KEY,
	time INTEGER NOT NULL,
	person TEXT NOT NULL,
	goal TEXT NOT NULL,
	model TEXT NOT NULL,
	policy TEXT NOT NULL,
	row INTEGER NOT NULL,
	items TEXT NOT NULL,
	shown TEXT NOT NULL,
	explore REAL NOT NULL,
	propensity REAL NOT NULL,
	set_propensity REAL NOT NULL,
	pick INTEGER
) STRICT;
CREATE INDEX offer_by_person ON offer (person, id);
CREATE INDEX answer_by_person ON offer (person, id) WHERE pick IS NOT NULL`}
}

// LogBeside returns the usual place of the log for a model's file.
func LogBeside(model string) string { return model + ".choices.db" }

// CreateLog opens the log at path, which it makes if need be.
func CreateLog(path string) (*Log, error) {
	db, err := store.Open(path, logFormat())
	return &Log{db, path}, err
}

// OpenLog opens a log that is there already.
func OpenLog(path string) (*Log, error) {
	db, err := store.OpenExisting(path, logFormat())
	return &Log{db, path}, err
}

// Close closes the file.
func (l *Log) Close() error { return l.db.Close() }

// add stores an offer that is not yet answered, and gives it its ID.
func (l *Log) add(o *Offer) error {
	items, err := json.Marshal(o.Items)
	if err != nil {
		return err
	}
	shown, _ := json.Marshal(o.Shown) // whole numbers always encode
	return l.db.Write(func(tx *sql.Tx) error {
		return tx.QueryRow(`INSERT INTO offer VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) RETURNING id`,
			o.Time, o.Person, o.Goal.String(), o.Model, o.Policy, o.Row, string(items), string(shown), o.Explore, o.Propensity, o.SetPropensity).Scan(&o.ID)
	})
}

// ErrRefused marks an answer that does not fit its offer.
var ErrRefused = errors.New("this choice cannot be kept")

// Answer stores the pick at a place in an offer's slate, counted from 0, or slate.None. When it
// returns, the answer is on the disk. To give the same answer again does no harm.
func (l *Log) Answer(id int64, place int) (Offer, error) {
	offers, err := l.read("WHERE id = ?", id)
	if err != nil {
		return Offer{}, err
	} else if len(offers) == 0 || place < slate.None || place >= len(offers[0].Shown) {
		return Offer{}, fmt.Errorf("%w: no such explanation was offered", ErrRefused)
	}
	o, pick := offers[0], slate.None
	if place != slate.None {
		pick = o.Shown[place]
	}
	err = l.db.Write(func(tx *sql.Tx) error {
		return tx.QueryRow(`UPDATE offer SET pick = coalesce(pick, ?) WHERE id = ? RETURNING pick`, pick, id).Scan(&o.Pick)
	})
	if o.Answered = true; err == nil && o.Pick != pick {
		err = fmt.Errorf("%w: another was made of the same offer", ErrRefused)
	}
	return o, err
}

// History returns as many of a person's last answered offers as Policy.For uses, oldest first.
func (l *Log) History(person string) ([]Offer, error) {
	offers, err := l.read("WHERE person = ? AND pick IS NOT NULL ORDER BY id DESC LIMIT ?", person, memory)
	slices.Reverse(offers)
	return offers, err
}

// sessionGap is the pause that ends a session. So does a change of goal.
const sessionGap = 30 * time.Minute

// Sessions returns all the offers, by session.
func (l *Log) Sessions() ([][]Offer, error) {
	offers, err := l.read("ORDER BY person, id")
	return split(offers, func(before, after Offer) bool {
		return before.Person != after.Person || after.Time-before.Time > sessionGap.Milliseconds()
	}), err
}

// split cuts offers wherever the goal changes, or two neighbours are apart.
func split(offers []Offer, apart func(before, after Offer) bool) (sessions [][]Offer) {
	first := 0
	for end := 1; end <= len(offers); end++ {
		if end == len(offers) || offers[end-1].Goal != offers[end].Goal || apart(offers[end-1], offers[end]) {
			sessions, first = append(sessions, offers[first:end:end]), end
		}
	}
	return sessions
}

func (l *Log) read(which string, args ...any) ([]Offer, error) {
	rows, err := l.db.Query(`SELECT id, time, person, goal, model, policy, row, items, shown, explore, propensity, set_propensity, pick FROM offer `+which, args...)
	if err != nil {
		return nil, diag.At(diag.Place{File: l.path}, "%v", err)
	}
	defer rows.Close()
	var offers []Offer
	for rows.Next() {
		o, err := scanOffer(rows)
		if err != nil {
			return nil, diag.At(diag.Place{File: l.path}, "offer %d: %v", o.ID, err)
		}
		offers = append(offers, o)
	}
	return offers, rows.Err()
}

// scanOffer checks what it reads, since anyone can edit an SQLite file.
func scanOffer(rows *sql.Rows) (o Offer, err error) {
	var goal string
	var items, shown sql.RawBytes
	var pick sql.NullInt64
	if err := rows.Scan(&o.ID, &o.Time, &o.Person, &goal, &o.Model, &o.Policy, &o.Row, &items, &shown, &o.Explore, &o.Propensity, &o.SetPropensity, &pick); err != nil {
		return o, err
	}
	o.Answered, o.Pick = pick.Valid, int(pick.Int64)
	o.Goal, err = ParseGoal(goal)
	if err := errors.Join(err, json.Unmarshal(items, &o.Items), json.Unmarshal(shown, &o.Shown)); err != nil {
		return o, err
	}
	share := func(v float64) bool { return v >= 0 && v <= 1+1e-9 }
	switch {
	case slices.ContainsFunc(o.Items, func(it Item) bool {
		return !slices.Contains(explain.Forms[:], it.Form) || !share(it.Fidelity) || !share(it.Stability) || it.Size < 0 || it.Cost < 0
	}):
		return o, errors.New("an item has an unknown form or an impossible quality")
	case len(o.Shown) == 0 || len(slices.Compact(slices.Sorted(slices.Values(o.Shown)))) < len(o.Shown) || slices.Min(o.Shown) < 0 || slices.Max(o.Shown) >= len(o.Items):
		return o, errors.New("the slate is not among the items")
	case o.Answered && o.Pick != slate.None && !slices.Contains(o.Shown, o.Pick):
		return o, errors.New("the pick was not shown")
	case min(o.Propensity, o.SetPropensity) < 1e-12 || !share(o.Propensity) || !share(o.SetPropensity):
		return o, errors.New("a propensity is not above 0 and at most 1")
	}
	return o, nil
}
