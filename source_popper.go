package educe

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/educe-ilp/educe/internal/source/popper"
)

func popperSource() source {
	return source{
		described: "a Popper task: a folder with exs.pl, and perhaps bk.pl and bias.pl",
		recognises: func(path string, opts LoadOptions) bool {
			files := popperFiles(path, opts)
			return files.Background != "" || opts.Examples != "" && files.Examples != "" || exists(files.Examples)
		},
		load: loadPopper,
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// popperFiles finds the parts of the task in a folder. Running a model needs
// no bias and no examples, so then a file of background alone will do.
func popperFiles(path string, opts LoadOptions) popper.Files {
	var files popper.Files
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		files = popper.Locate(path)
	case err == nil && opts.For != nil && filepath.Ext(path) == ".pl":
		files.Background = path
	default:
		return files
	}
	if opts.For != nil && !exists(files.Examples) {
		files.Examples = ""
	}
	if opts.For != nil && !opts.ClosedWorld && !opts.WithBias {
		files.Bias = ""
	}
	return popper.Files{
		Background: cmp.Or(opts.Background, files.Background),
		Examples:   cmp.Or(opts.Examples, files.Examples),
		Bias:       cmp.Or(opts.Bias, files.Bias),
	}
}

func loadPopper(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
	files := popperFiles(path, opts)
	files.Tables = opts.Uncertain.tables(path)
	t, err := popper.Read(ctx, files)
	if err != nil {
		return nil, err
	}
	// The folder's own files are protected even where a flag took another in their place.
	own := popper.Locate(path)
	loaded := &Task{task: t, background: files.Background, files: []string{files.Background, files.Examples, files.Bias, own.Background, own.Examples, own.Bias}}
	return loaded, loaded.loadPercepts(ctx, path, opts)
}
