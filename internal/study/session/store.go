package session

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/store"
	"github.com/educe-ilp/educe/internal/study/design"
)

// format is described in docs/studies.md. Times are milliseconds since 1970, by the server's clock.
func format() store.Format {
	return store.Format{Name: "study store", ID: 0x65645354, Version: 1, Schema: `
CREATE TABLE design(source TEXT NOT NULL, picture_digest TEXT NOT NULL, frozen_at INTEGER NOT NULL);
CREATE TABLE people(id INTEGER PRIMARY KEY, arm TEXT NOT NULL, simulated INTEGER NOT NULL, token_hash TEXT UNIQUE, consented_at INTEGER);
CREATE TABLE prolific(person INTEGER PRIMARY KEY REFERENCES people, pid TEXT NOT NULL UNIQUE, study_id TEXT NOT NULL, session_id TEXT NOT NULL);
CREATE TABLE steps(person INTEGER REFERENCES people, step INTEGER, item TEXT NOT NULL, answer TEXT NOT NULL,
	milliseconds INTEGER NOT NULL, at INTEGER NOT NULL, PRIMARY KEY(person, step)) WITHOUT ROWID;
CREATE TABLE weighings(person INTEGER REFERENCES people, step INTEGER, number INTEGER, pair TEXT NOT NULL,
	at INTEGER NOT NULL, PRIMARY KEY(person, step, number)) WITHOUT ROWID`}
}

// StorePath returns the store that goes with a study file: the real one, or that of dry runs.
func StorePath(studyFile string, simulated bool) string {
	stem := strings.TrimSuffix(studyFile, filepath.Ext(studyFile))
	if simulated {
		return stem + ".simulated.db"
	}
	return stem + ".db"
}

// eachRow scans every row of a query into columns, and calls use after each.
func eachRow(tx *sql.Tx, query string, use func(), columns ...any) error {
	rows, err := tx.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		use()
	}
	return rows.Err()
}

// contents is all that a store holds.
type contents struct {
	source, pictures string
	frozenAt         int64
	// people are in order of enrolment. They have no plan yet.
	people []*Person
}

func read(db *store.DB) (*contents, error) {
	tx, err := db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer tx.Rollback()
	var (
		c                contents
		id, step         int
		at, milliseconds int64
		arm, text        string
		simulated        bool
		from             Prolific
		byID             = map[int]*Person{}
	)
	// A row of no known person can only come from an edit by hand, and is passed over.
	of := func(change func(*Person)) func() {
		return func() {
			if p := byID[id]; p != nil {
				change(p)
			}
		}
	}
	for _, q := range []struct {
		query   string
		columns []any
		use     func()
	}{
		{"SELECT source, picture_digest, frozen_at FROM design", []any{&c.source, &c.pictures, &c.frozenAt}, func() {}},
		{"SELECT id, arm, simulated, ifnull(token_hash, ''), ifnull(consented_at, 0) FROM people ORDER BY id", []any{&id, &arm, &simulated, &text, &at}, func() {
			byID[id] = &Person{id: id, arm: design.Arm{Name: arm}, simulated: simulated, tokenHash: text, withdrew: text == "", consented: time.UnixMilli(at), weighings: map[int][]string{}}
			c.people = append(c.people, byID[id])
		}},
		{"SELECT person, pid, study_id, session_id FROM prolific", []any{&id, &from.PID, &from.StudyID, &from.SessionID}, of(func(p *Person) { p.from = from })},
		{"SELECT person, answer, milliseconds, at FROM steps ORDER BY person, step", []any{&id, &text, &milliseconds, &at}, of(func(p *Person) {
			p.done = append(p.done, taken{text, time.Duration(milliseconds) * time.Millisecond, time.UnixMilli(at)})
		})},
		{"SELECT person, step, pair FROM weighings ORDER BY person, step, number", []any{&id, &step, &text}, of(func(p *Person) {
			p.weighings[step] = append(p.weighings[step], text)
		})},
	} {
		if err := eachRow(tx, q.query, q.use, q.columns...); err != nil {
			return nil, err
		}
	}
	return &c, nil
}

// erase deletes what is known of a person, but for their arm.
func erase(tx *sql.Tx, id int) error {
	for _, statement := range []string{
		"DELETE FROM weighings WHERE person = ?", "DELETE FROM steps WHERE person = ?", "DELETE FROM prolific WHERE person = ?",
		"UPDATE people SET token_hash = NULL, consented_at = NULL WHERE id = ?",
	} {
		if _, err := tx.Exec(statement, id); err != nil {
			return err
		}
	}
	return nil
}
