package prove

import (
	"bytes"
	"context"
	"io"
	"slices"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/safefile"
)

const windowBytes = 64 << 10

// ReadText returns the contents of a source file. Its errors are diag.Messages.
func ReadText(path string) (string, error) {
	f, err := safefile.Open(path, logic.MaxFileBytes)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readRest(f, nil, f.Size)
}

// readRest returns start and then the rest of f, which is about this many bytes.
func readRest(f *safefile.Input, start []byte, unread int) (string, error) {
	text, err := f.AppendRest(start, unread)
	if err != nil {
		return "", err
	}
	if len(text) == 0 || text[0] < utf8.RuneSelf {
		return asText(text), nil // no byte order mark, so no need of a copy
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return "", safefile.Located(f.Name(), err)
	}
	return asText(text), nil
}

func asText(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// readFile loads the plain facts that a file starts with through one small
// window, so that they never take memory as text, and then the rest in one piece.
func (l *Loader) readFile(ctx context.Context, path string) error {
	l.open = append(l.open, path)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	f, err := safefile.Open(path, logic.MaxFileBytes)
	if err != nil {
		return err
	}
	defer f.Close()
	facts := factScanner{Loader: l, size: f.Size, unread: f.Size}
	at := diag.Place{File: path, Line: 1, Column: 1}
	var window, left []byte
	for facts.unread >= windowBytes && len(left) < windowBytes/2 {
		if err := ctx.Err(); err != nil {
			return err
		}
		window = slices.Grow(append(window[:0], left...), windowBytes-len(left))[:windowBytes]
		if _, err := io.ReadFull(f, window[len(left):]); err != nil {
			return safefile.Located(path, err)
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
	return l.read(ctx, logic.NewReaderAt(at, text), f.Size)
}
