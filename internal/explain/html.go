package explain

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/htmlpage"
)

//go:embed page.html
var pageSource string

// Style is the CSS that a page needs in order to show a Fragment. All its rules are under .explanation.
//
//go:embed style.css
var Style string

var templates = sync.OnceValue(func() *template.Template {
	return htmlpage.Must(pageSource, template.FuncMap{
		"style":   func() template.CSS { return template.CSS(Style) },
		"percent": english.Percent,
		"cell":    shownCell,
		"width":   func(length float64) int { return int(math.Round(100 * math.Abs(length))) },
	})
})

// Fragment returns e as an HTML element with no script, in which all of e's text is escaped.
// It leaves out the Quality, which would tell a person in a study what to think.
func (e *Explanation) Fragment() (template.HTML, error) {
	var text strings.Builder
	err := templates().ExecuteTemplate(&text, "explanation", e)
	return template.HTML(text.String()), err
}

// WriteHTML writes e as a page that needs no other file.
func (e *Explanation) WriteHTML(w io.Writer) error { return templates().Execute(w, e) }
