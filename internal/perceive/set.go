// Package perceive reads images and embedding vectors, and trains a small
// network that turns each into a distribution over symbols.
package perceive

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Side is the width and height to which every image is scaled.
const Side = 28

// maxNumbers bounds a Set to 2 GB.
const (
	maxNumbers = 1 << 29
	maxImages  = maxNumbers / (Side * Side)
)

func errTooMany(at diag.Place, most int) error {
	return diag.At(at, "there are more than %d images or vectors, which is all that fit in 2 GB; use fewer", most)
}

// Set holds percepts: images, or vectors of one length.
type Set struct {
	// Source is the file or folder that they were read from, and Files lists all that was read.
	Source string
	Files  []string
	// Names are the constants that stand for the percepts in atoms.
	Names []logic.Term
	// Labels, unless nil, holds the symbol that each percept is known to show, or nil.
	Labels []logic.Term
	// Images is set if the percepts are rows of Side by Side pixels, from 0 for the background to 1.
	Images  bool
	Width   int
	numbers []float32
	index   map[string]int
}

// Row returns percept i.
func (s *Set) Row(i int) []float32 { return s.numbers[i*s.Width:][:s.Width] }

// add appends a percept, and returns its numbers to be filled in.
func (s *Set) add(name logic.Term, at diag.Place) ([]float32, error) {
	if s.index == nil {
		s.index = map[string]int{}
	}
	if _, taken := s.index[logic.Format(name)]; taken {
		return nil, diag.At(at, "this is the second to be called %s; rename one", logic.Format(name))
	} else if len(s.numbers)+s.Width > maxNumbers {
		return nil, errTooMany(at, len(s.Names))
	}
	s.index[logic.Format(name)], s.Names = len(s.Names), append(s.Names, name)
	s.numbers = append(s.numbers, make([]float32, s.Width)...)
	return s.Row(len(s.Names) - 1), nil
}

// Find returns the percept that name stands for. The name of an image file may
// have its extension, and the folders above it.
func (s *Set) Find(name logic.Term) (int, error) {
	if i, ok := s.index[logic.Format(name)]; ok {
		return i, nil
	}
	text := logic.Format(name)
	switch name := name.(type) {
	case logic.Atom:
		text = string(name)
	case logic.String:
		text = string(name)
	}
	for rest, more := strings.ReplaceAll(text, `\`, "/"), true; more; _, rest, more = strings.Cut(rest, "/") {
		if isImageFile(rest) {
			rest = strings.TrimSuffix(rest, path.Ext(rest))
		}
		if i, ok := s.index[logic.Format(logic.Atom(rest))]; ok {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%s is not in %s, whose names run from %s to %s", logic.Format(name), s.Source,
		logic.Format(s.Names[0]), logic.Format(s.Names[len(s.Names)-1]))
}

// Rename returns goal with each argument that is not a variable replaced by the name of the percept that it stands for.
func (s *Set) Rename(goal logic.Term) (logic.Term, error) {
	pred, _ := logic.PredOf(goal)
	args := slices.Clone(logic.Args(goal))
	for i, arg := range args {
		if _, free := arg.(logic.Var); !free {
			row, err := s.Find(arg)
			if err != nil {
				return nil, err
			}
			args[i] = s.Names[row]
		}
	}
	return logic.New(pred.Name, args...), nil
}
