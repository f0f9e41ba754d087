package recommend

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
	"github.com/educe-ilp/educe/internal/table"
)

// ReadChoices returns the sessions in a log, or in a table of preferences if path names one.
func ReadChoices(path string) ([][]Offer, []diag.Message, error) {
	if table.IsFile(path) {
		return readPreferences(path)
	}
	log, err := OpenLog(path)
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	sessions, err := log.Sessions()
	return sessions, nil, err
}

// readRows calls each with a way to get the cells of each row by column. A column that the table lacks is blank.
// A blank is the same to it as a mark for a missing value. An error from each is given the row's place.
func readRows(path string, needed, optional []string, each func(cell func(column string) string) error) ([]diag.Message, error) {
	sheet, warnings, err := table.Read(path, table.Options{ShortRows: true})
	if err != nil {
		return nil, err
	}
	columns, known := map[string]table.Cells{}, slices.Concat(needed, optional)
	for _, name := range known {
		if i, err := sheet.Find(name); err == nil {
			columns[name] = sheet.Columns[i]
		} else if slices.Contains(needed, name) {
			return nil, diag.At(diag.Place{File: path}, "no column among %s is named %q; the table needs %s, and may have %s",
				table.Some(sheet.Names, 8), name, strings.Join(needed, " and "), strings.Join(optional, ", "))
		}
	}
	for i, name := range sheet.Names {
		if _, err := table.Find(known, name); err != nil {
			if near, ok := diag.Nearest(name, known); ok {
				warnings = append(warnings, diag.Message{Text: fmt.Sprintf("column %d, %q, is not read; did you mean %s?", i+1, name, near)})
			}
		}
	}
	missing := table.MissingMarks()
	for row := range sheet.Rows() {
		err := each(func(column string) string {
			if cells, ok := columns[column]; ok {
				if cell := strings.ToLower(strings.TrimSpace(cells.At(row))); !slices.Contains(missing, cell) {
					return cell
				}
			}
			return ""
		})
		if err != nil {
			return nil, diag.At(sheet.Place(row), "%v", err)
		}
	}
	return warnings, nil
}

func parseForm(name string) (explain.Form, error) {
	var names []string
	for _, form := range explain.Forms {
		names = append(names, string(form))
	}
	return explain.Form(name), diag.OneOf("form", name, names...)
}

// readPreferences reads a row for each choice: the form chosen, and the forms shown or
// else those rejected. If neither is given, the choice was among all forms.
func readPreferences(path string) ([][]Offer, []diag.Message, error) {
	var offers []Offer
	warnings, err := readRows(path, []string{"chosen"}, []string{"goal", "shown", "rejected", "session"}, func(cell func(string) string) (err error) {
		o := Offer{Answered: true, Pick: slate.None, Person: cell("session"), Unordered: true}
		if o.Goal, err = ParseGoal(cell("goal")); err != nil {
			return err
		}
		chosen, shown := cell("chosen"), cell("shown")
		if chosen == "none" {
			chosen = ""
		} else if _, err := parseForm(chosen); err != nil && chosen != "" {
			return err
		}
		if shown == "" && cell("rejected") != "" {
			shown = chosen + " " + cell("rejected")
		}
		forms := explain.Forms[:]
		if shown != "" {
			forms = nil
			for _, name := range strings.FieldsFunc(shown, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				form, err := parseForm(name)
				if err != nil {
					return err
				} else if slices.Contains(forms, form) {
					return fmt.Errorf("%s is listed twice", form)
				}
				forms = append(forms, form)
			}
		}
		for i, form := range forms {
			if o.Items, o.Shown = append(o.Items, typicalItem(form)), append(o.Shown, i); string(form) == chosen {
				o.Pick = i
			}
		}
		if chosen != "" && o.Pick == slate.None || len(forms) == 0 {
			return fmt.Errorf("%s was chosen, but is not among the forms shown", cmp.Or(chosen, "none"))
		}
		offers = append(offers, o)
		return nil
	})
	slices.SortStableFunc(offers, func(a, b Offer) int { return cmp.Compare(a.Person, b.Person) })
	return split(offers, func(before, after Offer) bool { return before.Person != after.Person || after.Person == "" }), warnings, err
}

// ReadEffects reads what a study measured: a table with the columns form and effect, and if wanted error and simulated.
func ReadEffects(path string) ([]Effect, []diag.Message, error) {
	var effects []Effect
	simulated := false
	warnings, err := readRows(path, []string{"form", "effect"}, []string{"error", "simulated"}, func(cell func(string) string) error {
		form, err := parseForm(cell("form"))
		if err != nil {
			return err
		}
		gain, ok := parseShare(cell("effect"))
		if !ok || gain < -1 || gain > 1 {
			return errors.New("an effect is a gain in the share of right answers, from -1 to 1")
		}
		spread, ok := parseShare(cmp.Or(cell("error"), "0"))
		if !ok || spread < 0 || spread > 1 {
			return errors.New("an error is the standard error of the effect, from 0 to 1")
		}
		yes, _ := table.Truth(cell("simulated"))
		effects, simulated = append(effects, Effect{form, gain, spread}), simulated || yes
		return nil
	})
	if simulated {
		warnings = append(warnings, diag.Message{Text: "these effects were measured on simulated people, so they say nothing of what helps real ones"})
	}
	return effects, warnings, err
}

// parseShare reads 0.125, 0,125 or 12.5%. A share has no thousands, so a comma is its decimal mark.
func parseShare(cell string) (float64, bool) {
	number, percent := strings.CutSuffix(strings.ReplaceAll(cell, ",", "."), "%")
	value, ok := table.ParseNumber(strings.TrimSpace(number))
	if percent {
		value /= 100
	}
	return value, ok
}
