package prove

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

const (
	maxFileBytes = 1 << 30
	windowBytes  = 64 << 10
)

var errTooLarge = errors.New("the file is larger than 1 GiB; split it, and consult the parts")

// ReadText returns the contents of a source file. Its errors are diag.Messages.
func ReadText(path string) (string, error) {
	f, size, err := openSource(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readRest(f, nil, size)
}

// openSource opens a file and gives its size, which is 0 for a pipe.
func openSource(path string) (*os.File, int, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, fileError(path, err)
	} else if info.Size() > maxFileBytes {
		return nil, 0, fileError(path, errTooLarge)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, fileError(path, err)
	}
	return f, int(info.Size()), nil
}

func fileError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return diag.At(diag.Place{File: path}, "%v", err)
}

// readRest returns start and then the rest of f, which is about this many bytes.
func readRest(f *os.File, start []byte, unread int) (string, error) {
	data := bytes.NewBuffer(append(make([]byte, 0, len(start)+unread+bytes.MinRead), start...))
	if _, err := data.ReadFrom(io.LimitReader(f, maxFileBytes+1)); err != nil {
		return "", fileError(f.Name(), err)
	} else if data.Len() > maxFileBytes {
		return "", fileError(f.Name(), errTooLarge)
	}
	text := data.Bytes()
	if len(text) == 0 || text[0] < utf8.RuneSelf {
		return asText(text), nil // no byte order mark, so no need of a copy
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return "", fileError(f.Name(), err)
	}
	return asText(text), nil
}

func asText(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// readFile loads the plain facts that a file starts with through one small
// window, so that they never take memory as text, and then the rest in one piece.
func (l *Loader) readFile(ctx context.Context, path string) error {
	l.open = append(l.open, path)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	f, size, err := openSource(path)
	if err != nil {
		return err
	}
	defer f.Close()
	facts := factScanner{Loader: l, size: size, unread: size}
	at := diag.Place{File: path, Line: 1, Column: 1}
	var window, left []byte
	for facts.unread >= windowBytes && len(left) < windowBytes/2 {
		if err := ctx.Err(); err != nil {
			return err
		}
		window = slices.Grow(append(window[:0], left...), windowBytes-len(left))[:windowBytes]
		if _, err := io.ReadFull(f, window[len(left):]); err != nil {
			return fileError(path, err)
		}
		facts.unread -= windowBytes - len(left)
		lines := bytes.LastIndexByte(window, '\n') + 1
		facts.reader = logic.NewReaderAt(at, asText(window[:lines]))
		for facts.scan() {
		}
		at, left = facts.reader.Place(), window[lines-len(facts.reader.Rest()):]
	}
	text, err := readRest(f, left, facts.unread)
	if err != nil {
		return err
	}
	return l.read(ctx, logic.NewReaderAt(at, text), size)
}
