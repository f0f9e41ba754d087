package recommend

import (
	"math"
	"testing"

	"github.com/educe-ilp/educe/internal/testkit"
)

// FuzzTables checks that tables of preferences and of effects are refused, or give what training can use.
func FuzzTables(f *testing.F) {
	f.Add("person,goal,shown,chosen\nann,justify,shap contrast rules,contrast\nann,debug,lime proof,\n")
	f.Add("form;effect;error\nshap;0,1;2%\nrules;-0.2;\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := testkit.Write(t, "t.csv", text)
		sessions, _, _ := readPreferences(path)
		for _, session := range sessions {
			for _, offer := range session {
				if offer.Pick >= len(offer.Items) {
					t.Errorf("the pick is not among the items: %+v", offer)
				}
			}
		}
		if effects, _, err := ReadEffects(path); err == nil {
			for _, e := range effects {
				if !(math.Abs(e.Gain) <= 1) {
					t.Errorf("the effect is out of range: %+v", e)
				}
			}
		}
	})
}
