package report

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/session"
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
