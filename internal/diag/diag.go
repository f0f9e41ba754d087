// Package diag holds messages about users' input. A message is data, so the
// same value goes to a terminal, to JSON or to a page.
package diag

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Place is where in the input something stands. Line and Column count from 1,
// Column in characters; zero means unknown.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String gives file:line:column, less the parts that are unknown.
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Message is an error in the input, or a warning about it. Text is short, lower
// case, in the user's terms, and names the fix where there is one.
type Message struct {
	Place
	Text string `json:"message"`
}

// At makes a message about the input at p.
func At(p Place, format string, args ...any) Message {
	return Message{p, fmt.Sprintf(format, args...)}
}

// Error gives the place, then the text.
func (m Message) Error() string {
	if m.File == "" && m.Line == 0 {
		return m.Text
	}
	return m.Place.String() + ": " + m.Text
}

// List is several errors found in one pass.
type List []Message

// Error gives one message a line.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, m := range l {
		lines[i] = m.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns l, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// Messages returns the messages in err. Any other error becomes one message, whose place is the file that it names, if any.
func Messages(err error) List {
	if l, ok := errors.AsType[List](err); ok {
		return l
	}
	if m, ok := errors.AsType[Message](err); ok {
		return List{m}
	}
	if failure, ok := err.(*fs.PathError); ok {
		return List{At(Place{File: failure.Path}, "%v", failure.Err)}
	}
	return List{{Text: err.Error()}}
}
