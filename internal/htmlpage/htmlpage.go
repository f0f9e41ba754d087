// Package htmlpage holds what the pages that are saved as files share: a head
// that forbids scripts and requests, and a base style.
package htmlpage

import (
	_ "embed"
	"html/template"
)

//go:embed frame.html
var frame string

// Must parses the template of a page, and panics if it is malformed. The page begins with
// {{template "head" TITLE}}, and may have {{template "style"}} in its style element.
func Must(source string, funcs template.FuncMap) *template.Template {
	page := template.Must(template.New("page").Funcs(funcs).Parse(frame))
	return template.Must(page.Parse(source))
}
