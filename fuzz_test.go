package educe_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/testkit"
)

// FuzzOpen checks that an edited rule file of any kind is refused, or else saved as a file that opens as the same kind.
func FuzzOpen(f *testing.F) {
	samples := testkit.Must(filepath.Glob("internal/cli/testdata/formats/*.pl"))
	for _, path := range append(samples, "internal/logic/testdata/format1.pl", "internal/decision/testdata/churn-v1.pl") {
		f.Add(string(testkit.Must(os.ReadFile(path))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		model, err := educe.Open(testkit.Write(t, "model.pl", text))
		if err != nil {
			return
		}
		if again, err := educe.Open(testkit.Write(t, "saved.pl", model.String())); err != nil || again.Kind() != model.Kind() {
			t.Errorf("a model of kind %s was saved as\n%s\nwhich opens with %v", model.Kind(), model, err)
		}
	})
}
