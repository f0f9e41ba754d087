package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/educe-ilp/educe"
)

// report is a command's result in both its forms. A command fills in both, and
// app.print writes the one that was asked for.
type report struct {
	fields   map[string]any
	text     strings.Builder
	warnings []educe.Message
}

func newReport() *report { return &report{fields: map[string]any{}} }

// set gives the JSON object a field.
func (r *report) set(key string, value any) { r.fields[key] = value }

// setAll gives the JSON object the fields of a struct.
func (r *report) setAll(object any) error {
	text, err := json.Marshal(object)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	err = json.Unmarshal(text, &fields)
	for key, value := range fields {
		r.set(key, value)
	}
	return err
}

// line adds a line to the text.
func (r *report) line(format string, args ...any) {
	fmt.Fprintf(&r.text, format+"\n", args...)
}

// warn adds warnings, which go to standard error and to the JSON object.
func (r *report) warn(messages ...educe.Message) { r.warnings = append(r.warnings, messages...) }

// print writes a command's result.
func (a *app) print(r *report) error {
	warnings := make([]string, len(r.warnings))
	for i, m := range r.warnings {
		warnings[i] = m.Error()
		fmt.Fprintf(a.stderr, "warning: %v\n", m)
	}
	if a.json {
		r.set("warnings", warnings)
		return a.printJSON(r.fields)
	}
	a.stdout.WriteString(r.text.String())
	return nil
}

func (a *app) printJSON(object any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object)
}
