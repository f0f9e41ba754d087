package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/educe-ilp/educe/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"educe": func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs the files in testdata/script, where $EXAMPLES is the folder
// of bundled examples. Beside testscript's own commands they have:
//
//	status N COMMAND...   run a command that must exit with status N
//	json FIELD VALUE...   standard output is one JSON object with these fields, such as train.tp 7
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("CI", os.Getenv("CI"))
			return nil
		},
		// [has:PROGRAM] is like [exec:PROGRAM], but in CI a missing program is a failure.
		Condition: func(condition string) (bool, error) {
			program, ok := strings.CutPrefix(condition, "has:")
			if !ok {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			_, err := exec.LookPath(program)
			if !testkit.Required() {
				return err == nil, nil
			}
			return true, err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": checkStatus, "json": checkJSON},
	})
}

func checkStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	var object map[string]any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &object))
	for ; len(args) > 0; args = args[2:] {
		var value any = object
		for key := range strings.SplitSeq(args[0], ".") {
			switch parent := value.(type) {
			case map[string]any:
				value = parent[key]
			case []any:
				value = nil
				if i, err := strconv.Atoi(key); err == nil && i < len(parent) {
					value = parent[i]
				}
			}
		}
		if got := fmt.Sprint(value); got != args[1] {
			ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
		}
	}
}
