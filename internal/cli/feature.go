package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
)

// features lists the kinds of data and model. Each command makes its own list,
// so a feature keeps the values of its flags in its closures.
func features() featureList {
	tables := tableFeature()
	return featureList{
		prologFeature().about("Prolog tasks"),
		tables.about("tables"),
		relatedFeature().about("related tables and databases"),
		fillFeature(tables),
		forestFeature(tables).about("forests and other tree ensembles"),
		sharesFeature().about("SHAP, LIME and rules"),
		libraryFeature().about("Prolog tasks"),
		uncertainFeature().about("uncertain facts and images"),
		metaruleFeature().about("metarules and curricula"),
		audienceFeature().about("a row with no --as"), // last, since it answers whatever is left
	}
}

// feature is what one kind of data, method or model adds to the commands that
// all share. Any field may be nil.
type feature struct {
	topic string // set by about
	// sourceFlags are given to every command that reads a source.
	sourceFlags func(*pflag.FlagSet, *educe.LoadOptions)
	// modelFlags are given to those of them that take a model.
	modelFlags func(*pflag.FlagSet, *educe.LoadOptions)
	learnFlags func(*pflag.FlagSet, *educe.Options)
	// learnOutput is the file, if any, that those flags ask for beside the model.
	learnOutput *string
	applyFlags  func(*pflag.FlagSet)
	// explain may take over a request that one Explanation does not answer, and reports whether it did.
	explainFlags func(*pflag.FlagSet, *educe.Question)
	explain      func(ctx context.Context, a *app, r explanationRequest) (bool, error)

	// shows reports whether the fields below are for this model. The first feature that says so is used.
	shows func(*educe.Model) bool
	// learned and tested add the text, and any JSON fields beyond the common ones.
	learned func(out *report, t *educe.Task, r *educe.Result) error
	tested  func(out *report, m *educe.Model, s educe.Score)
	// apply does the whole of that command. model is the file of m. It loads the source itself, so that it can stream.
	apply func(ctx context.Context, a *app, m *educe.Model, model, source string, load educe.LoadOptions) error
}

type featureList []feature

// sourceFlags gives cmd the flags that say how to read a source, and returns what they set.
func (list featureList) sourceFlags(cmd *cobra.Command) *educe.LoadOptions {
	load := new(educe.LoadOptions)
	list.declare(cmd, func(f feature) {
		if f.sourceFlags != nil {
			f.sourceFlags(cmd.Flags(), load)
		}
		if f.modelFlags != nil && strings.Contains(cmd.Use, "MODEL") {
			f.modelFlags(cmd.Flags(), load)
		}
	})
	return load
}

// of returns the feature that shows m.
func (list featureList) of(m *educe.Model) feature {
	for _, f := range list {
		if f.shows != nil && f.shows(m) {
			return f
		}
	}
	panic("no feature shows a model of kind " + m.Kind())
}

// stepsFlag gives --max-steps to a command that proves goals.
func stepsFlag(cmd *cobra.Command, a *app) {
	positiveFlag(cmd.Flags(), &a.options.MaxSteps, "max-steps", "a proof is undecided after `N` steps (default 1000000)")
}
