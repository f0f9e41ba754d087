package educe

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/educe-ilp/educe/internal/source/metagol"
	"github.com/educe-ilp/educe/internal/source/popper"
)

func metagolSource() source {
	return source{
		described: "a Metagol task: a Prolog file with metarules, or a folder whose bias.pl has them",
		recognises: func(path string, opts LoadOptions) bool {
			info, err := os.Stat(path)
			if err == nil && info.IsDir() {
				return metagol.Recognises(cmp.Or(opts.Bias, popper.Locate(path).Bias))
			}
			return err == nil && strings.HasSuffix(strings.ToLower(path), ".pl") && metagol.Recognises(path)
		},
		load: loadMetagol,
	}
}

func loadMetagol(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		t, err := metagol.Read(ctx, metagol.File{
			Path: path, Goal: opts.Goal, Background: opts.Background, Examples: opts.Examples, Bias: opts.Bias, ToRun: opts.For != nil,
		})
		return &Task{task: t, files: []string{path, opts.Background, opts.Examples, opts.Bias}}, err
	}
	// A model may need the bias too, for a side condition that is defined there.
	files, own := popperFiles(path, opts), popper.Locate(path)
	files.Bias = cmp.Or(opts.Bias, own.Bias)
	t, err := metagol.ReadFolder(ctx, files)
	return &Task{task: t, files: []string{files.Background, files.Examples, files.Bias, own.Background, own.Examples, own.Bias}}, err
}
