//go:build linux

package cli

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/testkit"
)

// shell runs a script in dir, where $E is the folder of examples and $MODEL has rules for its churn table.
func shell(dir, script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "E="+testkit.Must(filepath.Abs("../../examples")), "MODEL="+testkit.Must(filepath.Abs("../decision/testdata/churn-v1.pl")))
	return cmd
}

// contents returns every file in dir as one text.
func contents(dir string) (all string) {
	for _, entry := range testkit.Must(os.ReadDir(dir)) {
		all += fmt.Sprintf("%s: %s\n", entry.Name(), testkit.Must(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return all
}

func TestAFullDiskLeavesFilesAsTheyWere(t *testing.T) {
	dir := t.TempDir()
	const prepare = `echo old >out && cp $E/studies/merge-sort.yaml s.yaml && educe study simulate s.yaml --people 40 && educe study export s.simulated.db -o r.csv &&
		educe learn $E/churn/churn.csv --target churned --method forest --trees 3 -o m.forest`
	if out, err := shell(dir, prepare).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	before := contents(dir)
	const cannot, store = "error: out: cannot write: file too large\n", ": the disk is full or failing"
	for _, c := range []struct {
		blocks        int // of 512 bytes; SQLite needs 64 just to read
		command, want string
	}{
		{0, "learn $E/grandparent -o out", cannot},
		{0, "learn $E/churn/churn.csv --target churned --html out", cannot},
		{1, "learn $E/churn/churn.csv --target churned --method forest --trees 3 -o out", cannot},
		{1, "fill $E/contacts.csv -o out", cannot},
		{0, "export $MODEL --to sql --dialect sqlite --table t -o out", cannot},
		{1, "explain $MODEL $E/churn/new.csv --row 1 --html out", cannot},
		{1, "explain m.forest $E/churn/new.csv --as shap --html out", cannot},
		{0, "recommend train $E/preferences.csv -o out", cannot},
		{0, "serve $MODEL $E/churn/new.csv --log new.db", "error: new.db" + store},
		{1, "study new $MODEL $E/churn/churn.csv -o new.yaml", "error: new.yaml: cannot write"},
		{0, "study serve s.yaml --listen 0", "error: s.db" + store},
		{100, "study simulate s.yaml", "error: s.simulated.db" + store},
		{64, "study export s.simulated.db -o out", cannot},
		{1, "study report r.csv --html out", cannot},
		{0, "apply $MODEL $E/churn/churn.csv >/dev/full", "error: cannot write the output: no space left on device\n"},
	} {
		cmd := shell(dir, fmt.Sprintf("ulimit -f %d; exec educe %s", c.blocks, c.command))
		out, _ := cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != exitBadInput || !strings.Contains(string(out), c.want) || bytes.Count(out, []byte("error: ")) > 1+strings.Count(c.want, store) {
			t.Errorf("%s: status %d, want %q once in\n%s", c.command, status, c.want, out)
		}
		if contents(dir) != before {
			t.Fatalf("%s changed the folder, which now holds %v", c.command, testkit.Must(os.ReadDir(dir)))
		}
	}
}

func TestAClosedPipeLosesNoFile(t *testing.T) {
	for _, command := range []string{
		"learn $E/grandparent -o out", "learn $E/churn/churn.csv --target churned --html out", "fill $E/contacts.csv -o out",
		"explain $MODEL $E/churn/new.csv --row 1 --html out", "recommend train $E/preferences.csv -o out",
	} {
		open, closed := t.TempDir(), t.TempDir()
		testkit.Must(shell(open, "educe "+command).Output())
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		r.Close()
		cmd := shell(closed, "exec educe "+command)
		cmd.Stdout = w
		if err := cmd.Run(); fmt.Sprint(err) != "signal: broken pipe" || contents(closed) != contents(open) {
			t.Errorf("%s ended with %v, and left %.200s", command, err, contents(closed))
		}
		w.Close()
	}
}

func TestCtrlCLeavesWholeRows(t *testing.T) {
	header, rows, _ := strings.Cut(string(testkit.Must(os.ReadFile("../../examples/churn/churn.csv"))), "\n")
	dir := t.TempDir()
	var stderr strings.Builder
	cmd := shell(dir, "exec educe apply $MODEL - >out.csv")
	cmd.Stderr = &stderr
	in := testkit.Must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// A pipe holds little, so most of this has been through educe when the write returns.
	testkit.Must(io.WriteString(in, header+"\n"+strings.Repeat(rows, 2<<20/len(rows))))
	cmd.Process.Signal(os.Interrupt)
	cmd.Wait()
	text := testkit.Must(os.ReadFile(filepath.Join(dir, "out.csv")))
	written, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if cmd.ProcessState.ExitCode() != exitBadInput || stderr.String() != "error: interrupted\n" || err != nil || len(written) < 1000 || !bytes.HasSuffix(text, []byte("\n")) {
		t.Errorf("%v with %q, after %d rows: %v", cmd.ProcessState, &stderr, len(written), err)
	}
}

func TestCtrlCLeavesNoDryRun(t *testing.T) {
	dir := t.TempDir()
	cmd := shell(dir, `cp $E/studies/island.yaml s.yaml; (until [ -e s.simulated.db.part ] || ! kill -0 $$; do sleep 0.01; done; echo begun) & exec educe study simulate s.yaml --people 100000 2>&1`)
	out := bufio.NewReader(testkit.Must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	testkit.Must(out.ReadString('\n'))
	cmd.Process.Signal(os.Interrupt)
	message := string(testkit.Must(io.ReadAll(out)))
	cmd.Wait()
	if left := testkit.Must(os.ReadDir(dir)); cmd.ProcessState.ExitCode() != exitBadInput || !strings.HasPrefix(message, "error: interrupted") || len(left) != 1 {
		t.Errorf("%v with %q, leaving %v", cmd.ProcessState, message, left)
	}
}
