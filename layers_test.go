package educe_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/educe-ilp/educe"

// The table of packages in docs/architecture.md is the rule that this test enforces.
func TestImportsPointDownTheLayers(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for i, row := range regexp.MustCompile("(?m)^\\| `([a-z./]+)` \\|").FindAllSubmatch(page, -1) {
		rows[strings.TrimSuffix(module+"/"+string(row[1]), "/.")] = i
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := paths[0]
		if strings.HasPrefix(importer, module+"/bench/") {
			continue
		}
		row, listed := rows[importer]
		if !listed {
			t.Errorf("docs/architecture.md has no row for %s", importer)
			continue
		}
		for _, imported := range paths[1:] {
			if other, ours := rows[imported]; ours && other < row {
				t.Errorf("%s imports %s, which is above it in docs/architecture.md", importer, imported)
			}
		}
	}
}

func TestArchitectureNamesOnlyFilesThatExist(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range regexp.MustCompile("`([\\w.]+/[\\w./]*|\\w+\\.go)`").FindAllSubmatch(page, -1) {
		if _, err := os.Stat(string(path[1])); err != nil {
			t.Error(err)
		}
	}
}
