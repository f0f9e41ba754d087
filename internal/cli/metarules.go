package cli

import (
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
)

// metaruleFeature holds the flags for Metagol's tasks and for curricula.
func metaruleFeature() feature {
	return feature{
		sourceFlags: func(flags *pflag.FlagSet, o *educe.LoadOptions) {
			flags.StringVar(&o.Goal, "goal", "", "in a Metagol file, take the examples that `GOAL` passes to learn")
		},
		learnFlags: func(flags *pflag.FlagSet, o *educe.Options) {
			flags.StringSliceVar(&o.Curriculum, "curriculum", nil, "learn these `TARGETS` in order, each with the earlier ones to hand")
			flags.StringVar(&o.Prefer, "prefer", "", "among programs that fit, prefer this `KIND`: smallest, cheapest to run, or comprehensible to a person")
		},
	}
}
