package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

func run(args ...string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = Main(args, &out, &errs)
	return status, out.String(), errs.String()
}

// TestCases runs the tasks that testdata/cases/README.md describes, with default flags.
func TestCases(t *testing.T) {
	readmes, _ := filepath.Glob("testdata/cases/*/README")
	if len(readmes) == 0 {
		t.Fatal("no cases")
	}
	for _, readme := range readmes {
		dir := filepath.Dir(readme)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			model := filepath.Join(t.TempDir(), "model.pl")
			status, stdout, stderr := run("learn", dir, "-o", model)
			t.Logf("status %d\n%s%s", status, stdout, stderr)
			if want, err := os.ReadFile(filepath.Join(dir, "error")); err == nil {
				// The folder's name must not be what matches.
				said := strings.ReplaceAll(stderr, dir, "")
				for line := range strings.Lines(string(want)) {
					if !strings.Contains(said, strings.TrimSpace(line)) {
						t.Errorf("the messages do not mention %q", strings.TrimSpace(line))
					}
				}
				return
			}
			if status != exitDone {
				t.Fatal("no program")
			}
			checkNoiseNamed(t, filepath.Join(dir, "noise"), stdout)
			_, stdout, stderr = run("test", model, dir, "--examples", filepath.Join(dir, "test.pl"), "--json")
			var score struct{ Accuracy float64 }
			if err := json.Unmarshal([]byte(stdout), &score); err != nil || score.Accuracy != 1 {
				t.Errorf("accuracy %v on test.pl, want 1\n%s", score.Accuracy, stderr)
			}
		})
	}
}

func checkNoiseNamed(t *testing.T, path, output string) {
	text, err := os.ReadFile(path)
	if err != nil {
		return
	}
	mislabelled, err := logic.ParseClauses(path, string(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range mislabelled {
		if example := logic.Format(logic.Args(c.Head)[0]); !strings.Contains(output, example) {
			t.Errorf("the output does not name the mislabelled %s", example)
		}
	}
}
