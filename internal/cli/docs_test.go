package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe/internal/testkit"
)

// eachPage runs check on the text of the README and of every page under docs.
func eachPage(t *testing.T, check func(t *testing.T, text string)) {
	pages, _ := filepath.Glob("../../docs/*.md")
	if len(pages) == 0 {
		t.Fatal("no pages")
	}
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			check(t, strings.NewReplacer("\\\n", " ", "go run ./cmd/educe", "educe").Replace(string(text)))
		})
	}
}

// blocks returns the text of all the code blocks that open with exactly this fence.
func blocks(text, fence string) (code string) {
	for _, block := range regexp.MustCompile("(?s)```"+fence+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		code += block[1]
	}
	return code
}

// withExamples returns a folder that holds only the bundled examples.
func withExamples(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir+"/examples", os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// mustRun runs a program in dir. TestMain has put educe on its path.
func mustRun(t *testing.T, dir, program, code string) string {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "-c", code)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("%s: %v\n%s", code, err, &stderr)
	}
	return string(out)
}

// TestDocumentedCommands gives the shell, in order, each line of a page's sh blocks that runs educe. A block that
// cannot run here opens with "sh needs-server" (it starts one, or calls one) or "sh your-files".
func TestDocumentedCommands(t *testing.T) {
	eachPage(t, func(t *testing.T, text string) {
		for _, fence := range regexp.MustCompile("(?m)^ *```((?:sh |bash|shell|console).*)").FindAllStringSubmatch(text, -1) {
			if fence[1] != "sh needs-server" && fence[1] != "sh your-files" {
				t.Errorf("a block that opens with %q would not be run", fence[1])
			}
		}
		dir := withExamples(t)
		for _, line := range regexp.MustCompile(`(?m)^(?:[^#\n]*\|)? *educe .*`).FindAllString(blocks(text, "sh"), -1) {
			if strings.Contains(line, " serve ") {
				t.Fatalf("%s would not end; open its block with sh needs-server", line)
			}
			mustRun(t, dir, "sh", line)
		}
	})
}

func wholeCommand() *cobra.Command {
	a := new(app)
	root := rootCommand(a)
	root.AddCommand(commands(a, "")...)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	return root
}

// checkFlags checks that each educe command in text exists, and has the flags that it is given.
func checkFlags(t *testing.T, text string) {
	for _, line := range regexp.MustCompile("(?m)^ *educe ([^#|\n]*)").FindAllStringSubmatch(text, -1) {
		cmd, _, err := wholeCommand().Find(strings.Fields(line[1]))
		if err != nil {
			t.Errorf("%s: %v", line[0], err)
			continue
		}
		for _, flag := range regexp.MustCompile(`[ \[]--([a-z-]+)`).FindAllStringSubmatch(line[1], -1) {
			if cmd.Flag(flag[1]) == nil && flag[1] != "help" {
				t.Errorf("%s: %s has no --%s", line[0], cmd.CommandPath(), flag[1])
			}
		}
	}
}

// TestDocumentedFlags covers the commands that are not run: those within sentences, and in blocks that are passed over.
func TestDocumentedFlags(t *testing.T) {
	eachPage(t, func(t *testing.T, text string) {
		code := blocks(text, "sh [a-z-]+")
		for _, span := range regexp.MustCompile("`(educe [^`]*)`").FindAllStringSubmatch(text, -1) {
			if !regexp.MustCompile(`^educe ([A-Z]|\w+,? (format )?\d)`).MatchString(span[1]) { // a placeholder, or the first line of a format
				code += span[1] + "\n"
			}
		}
		checkFlags(t, code)
	})
}

func TestEachCommandHasExamplesAndIsInTheOverview(t *testing.T) {
	overview, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Name() == "help" || cmd.Name() == "completion" {
			return
		}
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		if !strings.Contains(string(overview), "`"+cmd.CommandPath()) {
			t.Errorf("docs/commands.md does not list %s", cmd.CommandPath())
		}
		checkFlags(t, cmd.Example)
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(wholeCommand())
}

// TestPythonPage runs the page's Python as one program, which must print the page's text blocks.
func TestPythonPage(t *testing.T) {
	testkit.Need(t, "python3")
	page, err := os.ReadFile("../../docs/python.md")
	if err != nil {
		t.Fatal(err)
	}
	got, want := mustRun(t, withExamples(t), "python3", blocks(string(page), "python")), blocks(string(page), "text")
	if got != want || want == "" {
		t.Errorf("it prints\n%s\nbut the page shows\n%s", got, want)
	}
}
