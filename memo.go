package educe

import "sync"

// memoSize bounds what a memo holds. When it is full it starts again.
const memoSize = 64

// memo keeps what was worked out about a task for some model, so that the next question is quick.
type memo struct {
	mutex   sync.Mutex
	entries map[any]*memoEntry
}

type memoEntry struct {
	mutex sync.Mutex
	value any
}

// remember returns what work gave for this key, and calls it if it has not yet succeeded.
// Callers with the same key wait for each other.
func remember[T any](t *Task, key any, work func() (T, error)) (T, error) {
	t.memo.mutex.Lock()
	entry := t.memo.entries[key]
	if entry == nil {
		if len(t.memo.entries)%memoSize == 0 {
			t.memo.entries = map[any]*memoEntry{}
		}
		entry = new(memoEntry)
		t.memo.entries[key] = entry
	}
	t.memo.mutex.Unlock()

	entry.mutex.Lock()
	defer entry.mutex.Unlock()
	if value, done := entry.value.(T); done {
		return value, nil
	}
	value, err := work()
	if err == nil {
		entry.value = value
	}
	return value, err
}
