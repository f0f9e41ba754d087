package fill

import (
	"fmt"
	"strings"
	"time"
)

// String gives the program in words, a line for each piece.
func (p *Program) String() string {
	var b strings.Builder
	for i, c := range p.cases {
		switch {
		case c.when.kind != always && i == 0:
			fmt.Fprintf(&b, "If %s, ", c.when.words(p.columns))
		case c.when.kind != always:
			fmt.Fprintf(&b, "Otherwise, if %s, ", c.when.words(p.columns))
		case i > 0:
			b.WriteString("Otherwise ")
		}
		if pieces := c.body.words(p.columns); len(pieces) == 1 {
			fmt.Fprintf(&b, "%s is %s\n", p.target, pieces[0])
		} else {
			fmt.Fprintf(&b, "%s is\n       %s\n", p.target, strings.Join(pieces, "\n  then "))
		}
	}
	return b.String()
}

func (c concat) words(columns []string) []string {
	pieces := make([]string, len(c))
	for i, p := range c {
		if p.text != "" {
			pieces[i] = fmt.Sprintf("%q", p.text)
			continue
		}
		pieces[i] = columns[p.column]
		for _, s := range p.steps {
			pieces[i] = s.words(pieces[i], columns)
		}
	}
	return pieces
}

// words describes what s makes of the text that of describes.
func (s *step) words(of string, columns []string) string {
	if strings.Contains(of, ", ") {
		of = "(" + of + ")"
	}
	noun := s.pattern.words()
	switch s.op {
	case opMatch:
		return fmt.Sprintf("%s of %s", s.place(noun, columns), of)
	case opField:
		return fmt.Sprintf("%s of %s, split at %s", s.place("field", columns), of, noun)
	case opInside:
		return fmt.Sprintf("what is inside %s of %s", s.place(noun, columns), of)
	case opBefore, opAfter, opFrom, opThrough:
		side := [...]string{"before", "after", "from", "up to and including"}[s.op-opBefore]
		return fmt.Sprintf("the text %s %s in %s", side, s.place(noun, columns), of)
	case opFirst, opLast:
		return fmt.Sprintf("the %s %s of %s", [...]string{"first", "last"}[s.op-opFirst], s.chars(columns), of)
	case opDropFirst, opDropLast:
		return fmt.Sprintf("%s, without its %s %s", of, [...]string{"first", "last"}[s.op-opDropFirst], s.chars(columns))
	case opReplace:
		if s.text == "" {
			return fmt.Sprintf("%s, with every %s removed", of, noun)
		}
		return fmt.Sprintf("%s, with every %s replaced by %q", of, noun, s.text)
	case opSwap:
		var swaps []string
		for _, w := range s.swaps {
			swaps = append(swaps, fmt.Sprintf("%q for %q", w.to, w.from))
		}
		return fmt.Sprintf("%s, with %s", of, strings.Join(swaps, " and "))
	case opOrdinal:
		return of + ", as 1st, 2nd, 3rd and so on"
	case opEachMatch, opEachField:
		return s.loopWords(of)
	case opDate:
		return s.date.words(of)
	case opNumber:
		return s.number.words(of)
	}
	return of + ", " + [...]string{
		"trimmed", "in capitals", "in small letters", "with every word capitalised", "in title case", "with a capital first letter",
		"with a small first letter", "with capitals and small letters swapped", "backwards", "without accents",
	}[s.op-opTrim]
}

func (s *step) place(noun string, columns []string) string {
	switch {
	case s.nColumn != 0:
		return fmt.Sprintf("the %s numbered by %s", noun, columns[s.nColumn-1])
	case s.n == 1:
		return "the first " + noun
	case s.n == -1:
		return "the last " + noun
	case s.n < 0:
		return fmt.Sprintf("the %s last %s", ordinal(-s.n), noun)
	}
	return fmt.Sprintf("the %s %s", ordinal(s.n), noun)
}

func (s *step) chars(columns []string) string {
	switch {
	case s.nColumn != 0:
		return fmt.Sprintf("characters, as many as %s says,", columns[s.nColumn-1])
	case s.n == 1:
		return "character"
	}
	return fmt.Sprint(s.n, " characters")
}

func (s *step) loopWords(of string) string {
	words := fmt.Sprintf("each %s of %s", s.pattern.words(), of)
	if s.op == opEachField {
		words = fmt.Sprintf("each field of %s, split at %s", of, s.pattern.words())
	}
	if body := strings.Join(s.body.words([]string{"it"}), " then "); body != "it" {
		words = fmt.Sprintf("for %s: %s", words, body)
	}
	if s.text == "" {
		return words + ", run together"
	}
	return fmt.Sprintf("%s, joined by %q", words, s.text)
}

func (p pattern) words() string {
	switch {
	case p.token != nil:
		return p.token.noun
	case p.block == repeats:
		return "run of one character"
	case p.block != 0:
		return fmt.Sprintf("block of %d characters", p.block)
	case p.close != "":
		return p.text + "…" + p.close
	}
	return fmt.Sprintf("%q", p.text)
}

func (f *dateFormat) words(of string) string {
	like := f.write(time.Date(2009, time.September, 5, 16, 7, 8, 0, time.UTC))
	switch f.order {
	case clock, bareClock:
		return fmt.Sprintf("the time in %s, written like %q for 16:07:08", of, like)
	case monthOnly:
		return fmt.Sprintf("the month in %s, written like %q for September", of, like)
	case monthYear:
		return fmt.Sprintf("the month and year in %s, written like %q for September 2009", of, like)
	case serial:
		return fmt.Sprintf("the date that a spreadsheet numbers %s, written like %q for 5 September 2009", of, like)
	case unix:
		return fmt.Sprintf("the Unix time %s, in UTC, written like %q for 16:07:08 on 5 September 2009", of, like)
	}
	first := map[order]string{dayFirst: "day", monthFirst: "month", yearFirst: "year"}[f.order]
	return fmt.Sprintf("the date in %s (%s first, where in doubt), written like %q for 5 September 2009", of, first, like)
}

func (f *numberFormat) words(of string) string {
	words := "the number in " + of
	if f.readMark == "," {
		words += " (with a decimal comma)"
	}
	if f.shift > 0 {
		words += ", times 1" + strings.Repeat("0", f.shift)
	} else if f.shift < 0 {
		words += ", divided by 1" + strings.Repeat("0", -f.shift)
	}
	if f.decimals >= 0 {
		words += fmt.Sprintf(", rounded to %d decimal places", f.decimals)
	} else if f.decimals > typedDecimals {
		words += ", rounded to the nearest 1" + strings.Repeat("0", -f.decimals)
	}
	if f.width > 1 {
		words += fmt.Sprintf(", padded with zeros to %d digits", f.width)
	}
	if f.group != "" {
		words += fmt.Sprintf(", with %q between thousands", f.group)
	}
	if f.mark == "," {
		words += ", with a decimal comma"
	}
	return words
}

func (t test) words(columns []string) string {
	object := t.pattern.words()
	if t.pattern.token != nil {
		object = "a " + object
	}
	verbs := [...][2]string{
		blank: {"is", "is not"}, equals: {"is", "is not"}, contains: {"holds", "does not hold"},
		starts: {"starts with", "does not start with"}, ends: {"ends with", "does not end with"}, counts: {"holds", "does not hold"},
	}[t.kind]
	switch t.kind {
	case blank:
		object = "blank"
	case counts:
		object = fmt.Sprintf("exactly %d × %s", t.n, t.pattern.words())
	}
	if t.negated {
		return columns[t.column] + " " + verbs[1] + " " + object
	}
	return columns[t.column] + " " + verbs[0] + " " + object
}
