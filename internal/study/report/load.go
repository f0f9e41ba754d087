package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain/window"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/session"
	"github.com/educe-ilp/educe/internal/table"
)

// Load is record.Read for paths among which there may be a store, or the study file that it belongs to.
func Load(paths []string, opts record.Options) (s *record.Study, read []string, warnings []diag.Message, err error) {
	var tables, stores []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, nil, nil, diag.At(diag.Place{File: path}, "this is a folder; name the study file, its store, or a table of responses")
		}
		store := path
		switch strings.ToLower(filepath.Ext(path)) {
		case ".yaml", ".yml":
			store = session.StorePath(path, false)
			if _, err := os.Stat(path); err != nil {
				return nil, nil, nil, err
			} else if _, err := os.Stat(store); err != nil {
				return nil, nil, nil, diag.At(diag.Place{File: path}, "there are no responses in %s yet; for a dry run, name %s", store, session.StorePath(path, true))
			}
		case ".db", ".sqlite", ".sqlite3":
		default:
			tables = append(tables, path)
			continue
		}
		if s != nil {
			return nil, nil, nil, diag.At(diag.Place{File: path}, "a report reads one store; export the others as CSV")
		}
		if s, err = session.Records(store); err != nil {
			return nil, nil, nil, err
		}
		stores = []string{path, store}
	}
	s, read, warnings, err = record.Read(s, tables, opts)
	return s, append(read, stores...), warnings, err
}

// Predict gives each concept of s the window's prediction for the predicate of its name, or for the
// predicate named after what does it, as sorter is for sort. If each has only one, the names do not matter.
func Predict(s *record.Study, w *window.Report) error {
	var predicates []string
	matched := false
	for _, judged := range w.Concepts {
		name, _, _ := strings.Cut(judged.Predicate, "/")
		predicates = append(predicates, name)
		for i := range s.Concepts {
			c := &s.Concepts[i]
			if strings.EqualFold(c.Name, name) || strings.EqualFold(strings.TrimSuffix(c.Name, "e")+"er", name) || len(s.Concepts)*len(w.Concepts) == 1 {
				c.Window, c.Because, matched = record.ParsePrediction(string(judged.Prediction)), judged.Because, true
			}
		}
	}
	if !matched {
		return fmt.Errorf("--window: no concept in the responses is named after a predicate of the program, which has %s", table.Some(predicates, 8))
	}
	return nil
}
