package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/safefile"
)

func studyNewCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new MODEL SOURCE",
		Short: "Make a study file from a model and its examples",
		Long: `New writes a study file for you to edit: a pre-test, training and a post-test with answer keys
from the true labels, an arm that learns from examples alone, and one for each kind of explanation.`,
		Example: `  educe study new trains.pl examples/trains -o trains.yaml
  educe study new churn.pl examples/churn/churn.csv --as rules,contrast
  educe study new win.pl examples/noughts-and-crosses --display island`,
		Args: operands("MODEL", "SOURCE"),
	}
	var o educe.StudyOptions
	flags := cmd.Flags()
	path := flags.StringP("output", "o", "study.yaml", "write the study to this new `FILE`")
	flags.StringSliceVar(&o.Forms, "as", nil, "give an arm to each of these `FORMS`: rules, proof, contrast, shap, lime")
	positiveFlag(flags, &o.Items, "items", "up to `N` items for each concept in each part (default 8)")
	flags.BoolVar(&o.Orders, "orders", false, "cross the arms with two orders of teaching")
	flags.Float64Var(&o.Detect, "detect", 0.5, "plan for an effect of `D` standard deviations")
	flags.BoolVar(&o.RealRows, "real-rows", false, "show the table's own rows to participants, not made-up ones")
	flags.StringVar(&o.Display, "display", "", "follow a published design, with its `DISPLAY`: island or fruit")
	stepsFlag(cmd, a)
	load := features().sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := keepEdits(*path); err != nil {
			return err
		}
		model, err := educe.Open(args[0])
		if err != nil {
			return err
		}
		load.For, load.WithBias, load.Seed, o.Seed = model, true, a.options.Seed, a.options.Seed
		task, err := educe.Load(cmd.Context(), args[1], *load)
		if err != nil {
			return err
		}
		study, err := model.Study(cmd.Context(), task, o, a.options)
		if err != nil {
			return err
		}
		if err := safefile.Write(*path, nil, study.Write); err != nil {
			return err
		}
		return a.print(newStudyReport(study, *path))
	}
	return cmd
}

// keepEdits refuses to replace a study file, which may hold hours of editing.
func keepEdits(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return diag.At(diag.Place{File: path}, "this file is there already, and may hold your edits; delete it, or choose another name")
	}
	return safefile.Check(path, nil)
}

func newStudyReport(study *educe.Study, path string) *report {
	out := newReport()
	out.warn(study.Warnings...)
	var arms []string
	for _, arm := range study.Arms {
		arms = append(arms, arm.Name)
	}
	out.line("Wrote %s, with %s: %s.", path, english.Count(len(arms), "arm"), strings.Join(arms, "; "))
	items := map[string]int{}
	for _, b := range study.Blocks {
		if items[b.Name] = len(b.Items); len(b.Items) > 0 {
			out.line("  %s: %s", b.Name, english.Count(len(b.Items), "item"))
		}
	}
	out.line("It needs %d people in each arm, %d in all after exclusions, for an 80%% chance of finding an effect of %g standard deviations.", study.PeoplePerArm, study.PeoplePerArm*len(arms), study.Detect)
	out.line("Edit the consent text and the wording, then preview each arm: educe study serve %s", path)
	out.set("file", path)
	out.set("arms", arms)
	out.set("items", items)
	out.set("people_per_arm", study.PeoplePerArm)
	out.set("people", study.PeoplePerArm*len(arms))
	return out
}
