// Package cli is the educe command: flags in, text out. Each command has a file
// and a line in commands; each kind of data has a file and a line in features.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
)

// commands returns the commands of educe, or just the one named: declaring every flag takes as long as learning a small task.
func commands(a *app, name string) (list []*cobra.Command) {
	makers := map[string]func(*app) *cobra.Command{
		"learn":     learnCommand,
		"test":      testCommand,
		"apply":     applyCommand,
		"export":    exportCommand,
		"explain":   explainCommand,
		"window":    windowCommand,
		"fill":      fillCommand,
		"serve":     serveCommand,
		"recommend": recommendCommand,
		"study":     studyCommand,
		"version":   versionCommand,
	}
	for key, command := range makers {
		if key == name || makers[name] == nil {
			list = append(list, command(a))
		}
	}
	return list
}

// Exit statuses.
const (
	exitDone      = 0
	exitNoProgram = 1
	exitBadInput  = 2
)

// errNoProgram ends a command that has already said that it found nothing.
var errNoProgram = errors.New("no program found")

// app is what the commands of one run share.
type app struct {
	started time.Time
	stdout  *bufio.Writer // Main flushes it and reports a failed write
	stderr  io.Writer
	json    bool
	// options holds --seed and --threads, and what the running command's flags add.
	options educe.Options
}

// Main runs the command line args and returns the exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	a := &app{started: time.Now(), stdout: bufio.NewWriter(stdout), stderr: stderr}
	tuneCollector()
	root := rootCommand(a)
	root.AddCommand(commands(a, strings.Join(args[:min(1, len(args))], ""))...)
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		offerCompletions(root, completions())
	}
	root.SetArgs(args)
	status := exitDone
	ctx, release := exitOnSignal(stderr)
	defer release()
	ctx, stop, hide := forServers(ctx, args)
	defer stop()
	switch err := root.ExecuteContext(ctx); {
	case err != nil && errors.Is(err, a.stdout.Flush()): // reported below
	case errors.Is(err, errNoProgram):
		status = exitNoProgram
	case err != nil:
		// A bad flag stops the parse, perhaps before --json is reached.
		a.json = a.json || slices.Contains(args, "--json")
		a.fail(err, hide)
		status = exitBadInput
	}
	if err := a.stdout.Flush(); err != nil {
		fmt.Fprintf(stderr, "error: cannot write the output: %v\n", diag.Messages(err)[0].Text)
		return exitBadInput
	}
	return status
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "educe",
		Short: "Learn rules that people can read",
		Long: `Educe learns rules that people can read, from a table or from examples and background knowledge.
It explains them, and tests whether the explanations help.

The exit status is 0 when done, 1 when no program was found, and 2 for bad input or usage.`,
		Example: `  educe learn examples/churn/churn.csv --target churned -o churn.pl
  educe explain churn.pl examples/churn/new.csv --row 2
  educe learn examples/grandparent -o grandparent.pl
  educe apply grandparent.pl examples/grandparent --query 'grandparent(ada, Who)'`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.json {
				return needsCommand(cmd, args)
			}
			return cmd.Help()
		},
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if a.options.Threads < 0 {
				return errors.New("--threads cannot be negative")
			}
			return nil
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetUsageFunc(usage)
	root.SetFlagErrorFunc(flagError)
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object and nothing else")
	flags.Uint64Var(&a.options.Seed, "seed", 0, "the seed `N` for every random choice")
	flags.IntVar(&a.options.Threads, "threads", 0, "use `N` threads (default: one for each core)")
	return root
}

// needsCommand runs in place of a command that is missing from a group, or misspelt.
func needsCommand(group *cobra.Command, args []string) error {
	var names []string
	for _, cmd := range group.Commands() {
		names = append(names, cmd.Name())
	}
	if len(args) > 0 {
		return diag.OneOf("command", args[0], names...)
	}
	return fmt.Errorf("give a command: %s; see %s --help", english.Series(names, "or"), group.CommandPath())
}

// operands accepts exactly the named arguments, and names the one that is missing.
func operands(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing; usage: %s", strings.Join(names[len(args):], " and "), cmd.UseLine())
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q; usage: %s", args[len(names)], cmd.UseLine())
		}
		return nil
	}
}

// abridge cuts down a message that quotes a great length of input.
func abridge(message string) string {
	const longest, longestWord = 2000, 200
	if len(message) <= longest {
		return message
	}
	words := strings.Split(message, " ")
	for i, word := range words {
		words[i] = english.Shorten(word, longestWord)
	}
	return english.Shorten(strings.Join(words, " "), longest)
}

// fail reports bad input or usage. hide takes secrets out of it.
func (a *app) fail(err error, hide *strings.Replacer) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; any query was cancelled")
	}
	messages := diag.Messages(err)
	for i, m := range messages {
		m.File, m.Text = hide.Replace(m.File), abridge(hide.Replace(m.Text))
		messages[i] = m
		fmt.Fprintf(a.stderr, "error: %v\n", m)
	}
	if a.json {
		// Messages always encode, and Main reports a failed write.
		_ = a.printJSON(map[string]any{"errors": messages})
	}
}
