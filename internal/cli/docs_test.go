package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestDocumentedCommands runs the educe commands in the sh blocks of these pages,
// in order, in a folder that holds only the bundled examples.
func TestDocumentedCommands(t *testing.T) {
	block := regexp.MustCompile("(?s)```sh\n.*?```")
	command := regexp.MustCompile(`(?m)^(?:go run \./cmd/)?educe ([^#\n]*)`)
	word := regexp.MustCompile(`'[^']*'|\S+`)
	for _, page := range []string{"README.md", "docs/commands.md", "docs/tables.md", "docs/forests.md", "docs/databases.md", "docs/one-example.md", "docs/metarules.md", "docs/gradient.md", "docs/explain.md", "docs/search.md", "docs/recommend.md", "docs/studies.md", "docs/study-analysis.md"} {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile("../../" + page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir+"/examples", os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			commands := command.FindAllStringSubmatch(strings.Join(block.FindAllString(string(text), -1), "\n"), -1)
			if len(commands) == 0 {
				t.Fatal("no commands")
			}
			for _, c := range commands {
				args := word.FindAllString(c[1], -1)
				for i := range args {
					args[i] = strings.Trim(args[i], "'")
				}
				if status, _, stderr := run(args...); status != exitDone {
					t.Errorf("%s: status %d\n%s", c[0], status, stderr)
				}
			}
		})
	}
}
