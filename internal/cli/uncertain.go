package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
)

// uncertainFeature names the uncertain facts and the images of a Prolog task.
func uncertainFeature() feature {
	return feature{
		sourceFlags: func(flags *pflag.FlagSet, o *educe.LoadOptions) {
			flags.StringArrayVar(&o.Uncertain.Tables, "uncertain", nil, "take facts from `TABLE`, which has a probability column (repeatable)")
			flags.StringVar(&o.Uncertain.Images, "images", "", "take the examples' arguments from `PATH`: a folder of images, an IDX file, or a table of vectors")
			flags.StringVar(&o.Uncertain.Labels, "labels", "", "train the network first, on the images labelled in `FILE`")
		},
	}
}

// withProbabilities returns the answers as ProbLog writes facts, where they have probabilities.
func withProbabilities(out *report, answers educe.Answers) []string {
	if answers.Probabilities == nil {
		return answers.Goals
	}
	out.set("probabilities", answers.Probabilities)
	lines := make([]string, len(answers.Goals))
	for i, goal := range answers.Goals {
		lines[i] = fmt.Sprintf("%.4f::%s", answers.Probabilities[i], goal)
	}
	return lines
}
