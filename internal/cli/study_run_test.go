package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAServedStudyIsExportedWhileItRuns(t *testing.T) {
	store := filepath.Join(t.TempDir(), "island.db")
	link, _ := startServe(t, "study", "serve", "../../examples/studies/island.yaml", "--listen", "0", "--store", store)
	const token = `{"token": "0123456789abcdefghijklmnopqrstuvwxyz", `
	var screen struct{ Kind string }
	postPage(t, link+"api/enrol", token+`"prolific": {"pid": "5f3c0ffee"}}`, &screen)
	for _, step := range []string{`"step": 0}`, `"step": 1}`} {
		postPage(t, link+"api/answer", token+step, &screen)
	}
	if !strings.HasPrefix(link, "http://127.0.0.1:") || screen.Kind != "question" {
		t.Fatalf("%s led to a %q", link, screen.Kind)
	}
	if status, _, stderr := run("study", "export", store); status != exitDone {
		t.Fatal(stderr)
	}
	text, _ := os.ReadFile(stem(store) + ".responses.csv")
	if got := string(text); !strings.Contains(got, "p0001,") || !strings.Contains(got, "active") || strings.Contains(got, "5f3c0ffee") {
		t.Errorf("the export is\n%s", got)
	}
}
