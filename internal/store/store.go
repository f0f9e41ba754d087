// Package store opens the SQLite files in which educe keeps what people did.
// A file is marked with its format and version, and a write that has returned
// survives a killed process or a power cut.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/educe-ilp/educe/internal/safefile"
)

// Format is one kind of store.
type Format struct {
	// Name says what the file holds, as in "study store".
	Name string
	// ID and Version are kept as SQLite's application_id and user_version.
	ID, Version int32
	// Schema makes the tables of a new file.
	Schema string
}

// DB is an open store. Read through the embedded handle, and write with Write.
// Goroutines may share it.
type DB struct {
	*sql.DB
	writes chan write
	closed chan struct{}
	// prepared holds the statements of Put, by their text.
	prepared sync.Map
}

type write struct {
	run  func(*sql.Tx) error
	done chan error
}

// maxBatch is the most writes that share one commit.
const maxBatch = 256

// Open opens the store at path. If there is no such file it makes one that only its owner can read.
func Open(path string, f Format) (*DB, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return open(path, f, true)
	} else if err != nil {
		return nil, safefile.Located(path, err)
	}
	file.Close() // it is empty, so nothing can be lost
	db, err := open(path, f, true)
	if err != nil {
		Remove(path)
	}
	return db, err
}

// Remove deletes a store that is closed, if it is there, with the files that SQLite keeps beside it.
func Remove(path string) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		os.Remove(path + suffix)
	}
}

// OpenExisting opens a store that must be there already.
func OpenExisting(path string, f Format) (*DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return open(path, f, false)
}

func open(path string, f Format, create bool) (*DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	settings := url.Values{
		"_pragma": {"busy_timeout(10000)", "synchronous(FULL)", "foreign_keys(ON)", "secure_delete(ON)"},
		"_txlock": {"immediate"},
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings.Encode()}
	handle, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	handle.SetMaxOpenConns(4)
	handle.SetMaxIdleConns(4)
	if err := prepare(handle, f, create); err != nil {
		handle.Close()
		return nil, safefile.Located(path, plain(err))
	}
	db := &DB{DB: handle, writes: make(chan write, maxBatch), closed: make(chan struct{})}
	go db.commitAll()
	return db, nil
}

// plain puts a failure of the disk in the user's terms.
func plain(err error) error {
	const primary = 0xff // the bits of a code that give its kind
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && (failure.Code()&primary == codes.SQLITE_FULL || failure.Code()&primary == codes.SQLITE_IOERR) {
		return fmt.Errorf("the disk is full or failing: %w", failure)
	}
	return err
}

// prepare checks the marks of a file, or sets up an empty one. It changes no file of another kind.
func prepare(handle *sql.DB, f Format, create bool) error {
	var id, version, objects int32
	const marks = `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`
	switch err := handle.QueryRow(marks).Scan(&id, &version, &objects); {
	case err != nil:
		return fmt.Errorf("this is no %s: %w", f.Name, err)
	case objects == 0 && create:
		_, err := handle.Exec(fmt.Sprintf("PRAGMA journal_mode=WAL; BEGIN; PRAGMA application_id=%d; PRAGMA user_version=%d; %s; COMMIT", f.ID, f.Version, f.Schema))
		return err
	case id != f.ID:
		return fmt.Errorf("this is no %s", f.Name)
	case version != f.Version:
		return fmt.Errorf("this %s has version %d, and this educe reads version %d", f.Name, version, f.Version)
	}
	return nil
}

// Write runs change whole or not at all, and returns once it is on the disk.
// Writes that wait at the same time share one commit, so the disk's latency
// does not limit their rate. If another of them fails, change runs again, so it
// should touch nothing but tx. Write must not be called from change, or after Close.
func (db *DB) Write(change func(*sql.Tx) error) error {
	w := write{change, make(chan error, 1)}
	db.writes <- w
	return <-w.done
}

// Put is Write for one statement, which is compiled only the first time.
func (db *DB) Put(statement string, args ...any) error {
	compiled, known := db.prepared.Load(statement)
	if !known {
		fresh, err := db.Prepare(statement)
		if err != nil {
			return err
		}
		if compiled, known = db.prepared.LoadOrStore(statement, fresh); known {
			fresh.Close()
		}
	}
	return db.Write(func(tx *sql.Tx) error {
		_, err := tx.Stmt(compiled.(*sql.Stmt)).Exec(args...)
		return err
	})
}

func (db *DB) commitAll() {
	defer close(db.closed)
	for first := range db.writes {
		batch := []write{first}
		for len(batch) < maxBatch && len(db.writes) > 0 {
			batch = append(batch, <-db.writes)
		}
		err := db.commit(batch)
		for _, w := range batch {
			if err != nil && len(batch) > 1 {
				w.done <- plain(db.commit([]write{w})) // so that one bad write does not fail the others
			} else {
				w.done <- plain(err)
			}
		}
	}
}

func (db *DB) commit(batch []write) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for _, w := range batch {
		if err := w.run(tx); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Scrub empties the write-ahead log, so that rows that were deleted are in none of the store's files.
func (db *DB) Scrub() error {
	_, err := db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return plain(err)
}

// Close finishes the writes that wait, and closes the file.
func (db *DB) Close() error {
	close(db.writes)
	<-db.closed
	return db.DB.Close()
}
