package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/explain"
)

// WriteRewards writes, for the recommender, each form's explanatory effect on all concepts with
// its standard error. If the study has one kind of explanation, as may name its form.
func (r *Report) WriteRewards(w io.Writer, as explain.Form) error {
	effects := slices.DeleteFunc(slices.Clone(r.Effects), func(e Effect) bool {
		return e.Kind != Explanatory || e.overall != (len(r.Concepts) > 1) || math.IsNaN(e.Estimate.Error)
	})
	if len(effects) == 0 {
		return errors.New("there is no explanatory effect to hand on: that needs people who finished in a self-learning arm and in an arm with explanations")
	}
	if len(effects) > 1 && as != "" {
		return errors.New("--as needs a study with one kind of explanation; give each arm's form in a column called explanation")
	}
	rows := [][]string{{"form", "effect", "error", "people", "simulated"}}
	for _, e := range effects {
		form := explain.Form(strings.ToLower(cmp.Or(string(as), e.Of)))
		if !slices.Contains(explain.Forms[:], form) {
			return fmt.Errorf("the recommender knows no form %q; say which was shown with --as proof, contrast, rules, shap or lime", form)
		}
		rows = append(rows, []string{
			string(form), fmt.Sprintf("%.6f", e.Estimate.Value), fmt.Sprintf("%.6f", e.Estimate.Error), strconv.Itoa(e.People[0] + e.People[1]), yesNo(r.Simulated),
		})
	}
	return writeRows(w, false, rows)
}
