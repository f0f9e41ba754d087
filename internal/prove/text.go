package prove

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/logic"
)

// textMaker makes one of the forms that text can take.
type textMaker func(m *Machine, text string) cell

// conversion relates two forms of one text. It reads the first if that is bound.
func conversion(first, second textMaker) builtin {
	return func(m *Machine, a []cell) bool {
		if !a[0].isVar() {
			return m.unify(a[1], second(m, m.text(a[0])))
		}
		if a[1].isAtomic() && a[1] != nilCell && m.kind(a[1]) != StringKind && second(m, "") == nilCell {
			m.typeError("list", a[1])
		}
		return m.unify(a[0], first(m, m.listText(a[1])))
	}
}

// mapping relates a text to a function of it.
func mapping(f func(string) string, result textMaker) builtin {
	return func(m *Machine, a []cell) bool {
		c := result(m, f(m.text(a[0])))
		return c != noCell && m.unify(a[1], c)
	}
}

func textBuiltin(indicator string) builtin {
	atom, str, codes, chars := (*Machine).atom, (*Machine).string, (*Machine).codes, (*Machine).chars
	switch indicator {
	case "atom_codes/2":
		return conversion(atom, codes)
	case "atom_chars/2":
		return conversion(atom, chars)
	case "atom_string/2":
		return conversion(atom, str)
	case "string_codes/2":
		return conversion(str, codes)
	case "string_chars/2":
		return conversion(str, chars)
	case "string_to_atom/2":
		return conversion(str, atom)
	case "number_codes/2":
		return conversion((*Machine).strictNumber, codes)
	case "number_chars/2":
		return conversion((*Machine).strictNumber, chars)
	case "name/2":
		return conversion(func(m *Machine, text string) cell {
			if c := m.parseNumber(text); c != noCell {
				return c
			}
			return m.atom(text)
		}, codes)
	case "$number/2":
		return mapping(strings.Clone, (*Machine).parseNumber)
	case "text_to_string/2":
		return func(m *Machine, a []cell) bool { return m.unify(a[1], m.string(m.listText(a[0]))) }
	case "upcase_atom/2":
		return mapping(strings.ToUpper, atom)
	case "downcase_atom/2":
		return mapping(strings.ToLower, atom)
	case "string_upper/2":
		return mapping(strings.ToUpper, str)
	case "string_lower/2":
		return mapping(strings.ToLower, str)
	case "atom_length/2", "string_length/2":
		return func(m *Machine, a []cell) bool {
			if a[0].isCompound() && indicator == "atom_length/2" {
				m.typeError("text", a[0])
			}
			n := utf8.RuneCountInString(m.listText(a[0]))
			return a[1].isVar() && m.unify(a[1], intCell(n)) || m.integer(a[1]) == n
		}
	case "char_code/2":
		return func(m *Machine, a []cell) bool {
			if a[0].isVar() {
				return m.unify(a[0], m.atom(string(m.code(a[1]))))
			}
			return m.unify(a[1], intCell(int(m.character(a[0]))))
		}
	case "$char_is/2":
		return func(m *Machine, a []cell) bool { return m.charIs(a[0], m.code(a[1])) }
	case "$join/4":
		return (*Machine).joinTexts
	case "$substring/5":
		return (*Machine).substring
	case "$positions/3":
		return func(m *Machine, a []cell) bool { return m.unify(a[2], m.positions(m.text(a[0]), m.text(a[1]))) }
	case "$split/3":
		return func(m *Machine, a []cell) bool {
			return m.unify(a[2], m.textList(strings.Split(m.text(a[0]), m.text(a[1])), atom))
		}
	case "split_string/4":
		return func(m *Machine, a []cell) bool {
			text, separators, pad := m.listText(a[0]), m.listText(a[1]), m.listText(a[2])
			m.spend(len(text) * (len(separators) + len(pad)) / 64)
			return m.unify(a[3], m.textList(splitString(text, separators, pad), str))
		}
	case "$parse/3":
		return (*Machine).parseTerm
	case "$grammar/4":
		return (*Machine).grammarGoal
	case "format/3":
		return (*Machine).formatTo
	}
	return nil
}

// text returns the text of an atom, string or number, or of a list of codes or characters.
func (m *Machine) text(c cell) string {
	switch m.kind(m.need(c)) {
	case AtomKind, StringKind, BigIntKind:
		text := m.values.Text(c.value())
		m.spend(len(text) / 8)
		return text
	case IntKind, FloatKind:
		return logic.Format(m.term(c))
	}
	var text []byte
	for _, item := range m.items(c) {
		if m.need(item).tag() == intTag {
			text = utf8.AppendRune(text, m.code(item))
		} else {
			text = utf8.AppendRune(text, m.character(item))
		}
	}
	return string(text)
}

// listText is text for an argument where [] is the empty list rather than a name.
func (m *Machine) listText(c cell) string {
	if c == nilCell {
		return ""
	}
	return m.text(c)
}

// character returns the one character of an atom or string.
func (m *Machine) character(c cell) rune {
	if k := m.kind(c); k == AtomKind || k == StringKind {
		text := m.values.Text(c.value())
		if r, size := utf8.DecodeRuneInString(text); size > 0 && size == len(text) {
			return r
		}
	}
	m.typeError("character", c)
	return 0
}

func (m *Machine) code(c cell) rune {
	if n := m.integer(c); n < 0 || n > unicode.MaxRune {
		m.typeError("character_code", c)
	}
	return rune(c.int())
}

func (m *Machine) codes(text string) cell {
	m.reserve(len(text))
	codes := make([]cell, 0, len(text))
	for _, r := range text {
		codes = append(codes, intCell(int(r)))
	}
	return m.list(codes, nilCell)
}

func (m *Machine) chars(text string) cell {
	m.reserve(2 * len(text))
	return m.textList(strings.Split(text, ""), (*Machine).atom)
}

func (m *Machine) textList(texts []string, item textMaker) cell {
	m.reserve(len(texts))
	items := make([]cell, len(texts))
	for i, text := range texts {
		items[i] = item(m, text)
	}
	return m.list(items, nilCell)
}

// parseNumber returns the number that text spells, or noCell.
func (m *Machine) parseNumber(text string) cell {
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || len(text)-len(digits) > 1 || digits[0] < '0' || digits[0] > '9' ||
		!strings.HasPrefix(digits, "0'") && (strings.ContainsAny(digits, "%/\n\t") || strings.TrimRight(digits, ". ") != digits) {
		return noCell
	}
	m.spendOnBits(4 * len(text))
	switch t, _ := logic.ParseTerm(strings.TrimPrefix(text, "+")); t.(type) {
	case logic.Int, logic.BigInt, logic.Float:
		return m.load(m.values.Intern(t))
	}
	return noCell
}

func (m *Machine) strictNumber(text string) cell {
	c := m.parseNumber(strings.TrimLeftFunc(text, unicode.IsSpace))
	if c == noCell {
		m.raise(m.compound("syntax_error", m.atom("illegal_number")))
	}
	return c
}

// joinTexts is '$join'(Items, Separator, Form, Text), where Form is atom or string.
func (m *Machine) joinTexts(a []cell) bool {
	items, separator := m.items(a[0]), m.text(a[1])
	texts := make([]string, len(items))
	for i, item := range items {
		if item.isCompound() {
			m.typeError("atomic", item)
		}
		texts[i] = m.text(item)
		m.reserve((len(texts[i]) + len(separator)) / 8)
	}
	return m.unifyText(a[2], a[3], strings.Join(texts, separator))
}

// substring is '$substring'(Text, Before, Length, Form, Part), which counts in characters.
func (m *Machine) substring(a []cell) bool {
	text := m.text(a[0])
	skip := func(from, n int) int {
		for ; n > 0 && from < len(text); n-- {
			_, size := utf8.DecodeRuneInString(text[from:])
			from += size
		}
		if n != 0 {
			return -1
		}
		return from
	}
	start := skip(0, m.integer(a[1]))
	end := skip(max(start, 0), m.integer(a[2]))
	return start >= 0 && end >= 0 && m.unifyText(a[3], a[4], text[start:end])
}

// unifyText compares result with text, or if it is unbound gives it that text in the form named.
func (m *Machine) unifyText(form, result cell, text string) bool {
	if !result.isVar() {
		return m.text(result) == text
	}
	return m.unify(result, textForm(m.text(form))(m, text))
}

func textForm(name string) textMaker {
	switch name {
	case "atom":
		return (*Machine).atom
	case "string":
		return (*Machine).string
	case "codes":
		return (*Machine).codes
	case "chars":
		return (*Machine).chars
	}
	return nil
}

// positions lists the characters at which part starts in text.
func (m *Machine) positions(text, part string) cell {
	m.reserve(len(text) * (1 + len(part)/256))
	var found []cell
	n := 0
	for i := range text + " " {
		if strings.HasPrefix(text[i:], part) {
			found = append(found, intCell(n))
		}
		n++
	}
	return m.list(found, nilCell)
}

// splitString is split_string/4. Padding is skipped before a field's end is sought,
// so a run of characters that are both separator and padding counts as one separator.
func splitString(text, separators, pad string) []string {
	var fields []string
	for text = strings.Trim(text, pad); ; {
		text = strings.TrimLeft(text, pad)
		end := strings.IndexAny(text, separators)
		if end < 0 {
			return append(fields, text)
		}
		_, size := utf8.DecodeRuneInString(text[end:])
		fields, text = append(fields, strings.TrimRight(text[:end], pad)), text[end+size:]
	}
}

func (m *Machine) charIs(class cell, r rune) bool {
	alnum := unicode.IsLetter(r) || unicode.IsDigit(r)
	switch m.text(class) {
	case "alnum":
		return alnum
	case "alpha":
		return unicode.IsLetter(r)
	case "csym":
		return alnum || r == '_'
	case "csymf":
		return unicode.IsLetter(r) || r == '_'
	case "digit":
		return '0' <= r && r <= '9'
	case "upper":
		return unicode.IsUpper(r)
	case "lower":
		return unicode.IsLower(r)
	case "space":
		return unicode.IsSpace(r)
	case "white":
		return r == ' ' || r == '\t'
	case "punct":
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	case "graph":
		return unicode.IsGraphic(r) && !unicode.IsSpace(r)
	case "cntrl":
		return unicode.IsControl(r)
	case "ascii":
		return r <= math.MaxInt8
	case "end_of_line":
		return r == '\n' || r == '\r'
	case "newline":
		return r == '\n'
	case "period":
		return strings.ContainsRune(".?!", r)
	case "quote":
		return strings.ContainsRune("'\"`", r)
	}
	m.domainError("char_type", class)
	return false
}

// parseTerm is '$parse'(Text, Term, Bindings).
func (m *Machine) parseTerm(a []cell) bool {
	text := m.listText(a[0])
	m.spendOnBits(32 * len(text))
	t, err := logic.ParseTerm(text)
	if err != nil {
		m.raise(m.compound("syntax_error", m.atom(err.Error())))
	}
	var bindings []logic.Term
	seen := map[logic.Var]bool{logic.Anonymous: true}
	for sub := range logic.Subterms(t) {
		if v, ok := sub.(logic.Var); ok && !seen[v] {
			seen[v], bindings = true, append(bindings, logic.New("=", logic.Atom(v), v))
		}
	}
	return m.unifyTerms(a[1:], t, logic.List(bindings...))
}

// grammarGoal is '$grammar'(Body, From, To, Goal), for free From and To.
func (m *Machine) grammarGoal(a []cell) bool {
	body, from, to := m.term(a[0]), logic.Var("_From"), logic.Var("_To")
	return m.unifyTerms(a, body, from, to, logic.GrammarGoal(body, from, to))
}

// unifyTerms unifies cells with terms that share their variables.
func (m *Machine) unifyTerms(cells []cell, terms ...logic.Term) bool {
	return m.unify(m.list(cells, nilCell), m.load(m.values.Intern(logic.List(terms...))))
}
