package table

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/educe-ilp/educe/internal/safefile"
)

// keptBytes is how much of a pipe can be read a second time.
const keptBytes = 64 << 20

// IsPipe reports whether path can be read only once: it is "-", for standard input, or a pipe or a device.
func IsPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// Opener returns a function that opens the table at path, from its start each time. A pipe is read as text.
func Opener(path string, opts Options) func() (*Reader, error) {
	if !IsPipe(path) {
		return func() (*Reader, error) { return Open(path, opts) }
	}
	name := path
	if path == "-" {
		name = "standard input"
	}
	open := sync.OnceValues(func() (*pipe, error) {
		if path == "-" {
			return &pipe{source: os.Stdin, room: keptBytes}, nil
		}
		f, err := os.Open(path)
		return &pipe{source: f, room: keptBytes}, err
	})
	return func() (*Reader, error) {
		r := &Reader{file: name, shortRows: opts.ShortRows, size: -1, room: maxStreamBytes}
		p, err := open()
		if err == nil {
			in := &replay{pipe: p}
			r.closer, err = in, r.openText(in, opts.Encoding)
		}
		if err != nil {
			return nil, safefile.Located(name, err)
		}
		return r, nil
	}
}

// pipe keeps the start of a source, so that it can be read again.
type pipe struct {
	sync.Mutex
	source     io.Reader
	kept       []byte
	room, read int
}

// replay reads a pipe from its start.
type replay struct {
	*pipe
	at     int
	closed atomic.Bool
}

// Close makes the next Read fail, and leaves the pipe open.
func (r *replay) Close() error {
	r.closed.Store(true)
	return nil
}

func (r *replay) Read(to []byte) (n int, err error) {
	r.Lock()
	defer r.Unlock()
	switch {
	case r.closed.Load():
		err = os.ErrClosed
	case r.at < len(r.kept):
		n = copy(to, r.kept[r.at:])
	case r.at < r.read:
		err = fmt.Errorf("this table must be read twice, and a pipe of over %d MB cannot be; save it as a file", r.room>>20)
	default:
		n, err = r.source.Read(to)
		if r.read += n; r.read <= r.room {
			r.kept = append(r.kept, to[:n]...)
		} else {
			r.kept = nil
		}
	}
	r.at += n
	return n, err
}
