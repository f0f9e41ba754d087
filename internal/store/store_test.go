package store

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func numbers() Format {
	return Format{Name: "list of numbers", ID: 7, Version: 1, Schema: "CREATE TABLE numbers(n INTEGER PRIMARY KEY)"}
}

func TestAFailedWriteSparesItsNeighbours(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd name?#%.db")
	db, err := Open(path, numbers())
	if err != nil {
		t.Fatal(err)
	}
	var failed atomic.Int32
	var group sync.WaitGroup
	for i := range 60 {
		group.Go(func() {
			if db.Write(func(tx *sql.Tx) error {
				_, err := tx.Exec("INSERT INTO numbers VALUES(?)", i%50)
				return err
			}) != nil {
				failed.Add(1)
			}
		})
	}
	group.Wait()
	db.Close()
	if db, err = OpenExisting(path, numbers()); err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var rows int
	if err := db.QueryRow("SELECT count(*) FROM numbers").Scan(&rows); err != nil || rows != 50 || failed.Load() != 10 {
		t.Errorf("%d rows and %d failures (%v), want 50 and 10", rows, failed.Load(), err)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "a.db"), filepath.Join(t.TempDir(), "a.csv")
	db, err := Open(path, numbers())
	if err != nil {
		t.Fatal(err)
	}
	db.Close()
	os.WriteFile(text, []byte(strings.Repeat("a,b\n", 100)), 0o600)
	other, newer := numbers(), numbers()
	other.ID, newer.Version = 8, 2
	for _, c := range []struct {
		path string
		f    Format
		want string
	}{{path, other, "no list of numbers"}, {path, newer, "has version 1"}, {text, numbers(), "no list of numbers"}} {
		if _, err := Open(c.path, c.f); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
