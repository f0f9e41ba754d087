package popper

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// FormatBias writes the declarations of b as a bias file.
func FormatBias(b task.Bias) string {
	var lines []string
	add := func(format string, args ...any) {
		if line := fmt.Sprintf(format, args...); line == "" || !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	declare := func(kind string, m task.Mode) {
		name := quoted(string(m.Name))
		add("%s(%s,%d).", kind, name, m.Arity)
		var types, directions []string
		for i, arg := range m.Args {
			if arg.Type != "" {
				types = append(types, quoted(arg.Type))
			}
			if arg.Direction != task.Undirected {
				directions = append(directions, map[task.Direction]string{task.In: "in", task.Out: "out"}[arg.Direction])
			}
			if arg.Constant != task.NoConstant {
				add("magic_value(%s,%d).", name, i)
			}
		}
		if m.Arity > 0 && len(types) == m.Arity {
			add("type(%s,%s).", name, tuple(types))
		}
		if m.Arity > 0 && len(directions) == m.Arity {
			add("direction(%s,%s).", name, tuple(directions))
		}
	}
	for _, m := range b.Heads {
		declare("head_pred", m)
	}
	add("")
	for _, m := range b.Body {
		declare("body_pred", m)
	}
	add("")
	for _, limit := range []struct {
		name  string
		value int
	}{{"max_vars", b.MaxVars}, {"max_body", b.MaxBody}, {"max_clauses", b.MaxClauses}} {
		if limit.value > 0 {
			add("%s(%d).", limit.name, limit.value)
		} else {
			add("%% %s(N). is not set", limit.name)
		}
	}
	for _, option := range []struct {
		name string
		on   bool
	}{{"enable_recursion", b.Recursion}, {"enable_pi", b.Invention}, {"non_datalog", b.NonDatalog}} {
		if option.on {
			add("%s.", option.name)
		} else {
			add("%% %s. is tried if nothing fits without it", option.name)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(b.Constraints.MaxOfType)) {
		add(":- clause(C), #count{V : var_type(C,V,%s)} > %d.", quoted(label), b.Constraints.MaxOfType[label])
	}
	if c := b.Constraints; len(c.UsedHeadVars)+len(c.Required) > 0 || c.Bans != nil || c.Other != nil {
		add("%% The other constraints of the task's own bias are not shown. Copy them here to keep them.")
	}
	return strings.Join(lines, "\n") + "\n"
}

// quoted writes a name so that a bias file reads it as one, which an operator or a word with accents needs quotes for.
func quoted(name string) string {
	text := logic.Format(logic.Atom(name))
	plain := !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || r < '0' || r > '9' && r < 'A' || r > 'Z' && r < 'a' && r != '_' })
	if plain && name != "not" || strings.HasPrefix(text, "'") {
		return text
	}
	return "'" + strings.ReplaceAll(name, `\`, `\\`) + "'"
}

func tuple(items []string) string {
	if len(items) == 1 {
		return "(" + items[0] + ",)"
	}
	return "(" + strings.Join(items, ",") + ")"
}
