package cli

import (
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
)

// libraryFeature lets a learner call the predicates of earlier models.
func libraryFeature() feature {
	return feature{learnFlags: func(flags *pflag.FlagSet, o *educe.Options) {
		flags.Func("library", "use the predicates of an earlier `MODEL` as primitives (repeatable)", func(path string) error {
			m, err := educe.Open(path)
			o.Library = append(o.Library, m)
			return err
		})
	}}
}
