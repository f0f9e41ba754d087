package prove

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/logic"
)

// formatTo is format/3. What it would write to a stream is dropped.
func (m *Machine) formatTo(a []cell) bool {
	if !m.need(a[0]).isCompound() {
		return true
	}
	sink := m.values.predOf(m.functor(a[0]))
	form := textForm(string(sink.Name))
	if form == nil || sink.Arity != 1 {
		m.domainError("output_sink", a[0])
	}
	f := formatter{m: m, rest: m.listText(a[1]), args: a[2:]}
	if _, tail := m.skipList(a[2]); tail == nilCell {
		f.args = m.items(a[2])
	}
	return m.unify(m.arg(a[0], 0), form(m, f.run()))
}

type formatter struct {
	m      *Machine
	rest   string
	args   []cell
	out    []rune
	column int    // where in out the current column starts
	fills  []fill // in the current column
}

// fill is a ~t: a place where a column's padding goes.
type fill struct {
	at   int
	with rune
}

func (f *formatter) fail(why string) { f.m.raise(f.m.compound("format", f.m.atom(why))) }

func (f *formatter) run() string {
	for f.rest != "" {
		if r := f.nextRune(); r != '~' {
			f.write(string(r), 1)
		} else {
			n := f.count()
			f.directive(f.nextRune(), n)
		}
	}
	if len(f.args) > 0 {
		f.fail("too many arguments")
	}
	return string(f.out)
}

func (f *formatter) nextRune() rune {
	r, size := utf8.DecodeRuneInString(f.rest)
	f.rest = f.rest[size:]
	return r
}

func (f *formatter) nextArg() cell {
	if len(f.args) == 0 {
		f.fail("too few arguments")
	}
	c := f.args[0]
	f.args = f.args[1:]
	return c
}

// count reads the numeric argument of a directive, or returns -1.
func (f *formatter) count() int {
	digits := len(f.rest) - len(strings.TrimLeft(f.rest, "0123456789"))
	n := -1
	switch {
	case digits > 0:
		n, _ = strconv.Atoi(f.rest[:digits])
		f.rest = f.rest[digits:]
	case strings.HasPrefix(f.rest, "*"):
		f.nextRune()
		n = f.m.integer(f.nextArg())
	case strings.HasPrefix(f.rest, "`"):
		f.nextRune()
		return int(f.nextRune())
	}
	f.m.reserve(max(0, min(n, 1<<40)))
	return max(n, -1)
}

func (f *formatter) write(text string, times int) {
	f.m.reserve(len(text) * times)
	f.out = append(f.out, []rune(strings.Repeat(text, times))...)
	if strings.Contains(text, "\n") {
		f.column, f.fills = len(f.out), nil
	}
}

func (f *formatter) directive(d rune, n int) {
	m := f.m
	or := func(otherwise int) int {
		if n < 0 {
			return otherwise
		}
		return n
	}
	switch d {
	case 'w', 'p', 'q':
		f.write(logic.Style{Quoted: d != 'w'}.Format(m.term(f.nextArg())), 1)
	case 'a':
		f.write(m.text(f.nextArg()), 1)
	case 's':
		f.write(m.listText(f.nextArg()), 1)
	case 'c':
		f.write(string(m.code(f.nextArg())), or(1))
	case 'd', 'D':
		f.write(decimal(f.integer(), or(0), d == 'D'), 1)
	case 'r':
		if n < 2 || n > 36 {
			f.fail("~r needs a radix from 2 to 36")
		}
		f.write(f.integer().Text(n), 1)
	case 'f', 'e':
		x := m.eval(f.nextArg())
		if d == 'f' && !x.isFloat {
			f.write(new(big.Rat).SetInt(x.asBig()).FloatString(or(6)), 1)
		} else {
			f.write(strconv.FormatFloat(x.asFloat(), byte(d), or(6), 64), 1)
		}
	case 'n':
		f.write("\n", or(1))
	case '~':
		f.write("~", 1)
	case 'i':
		f.nextArg()
	case 't':
		f.fills = append(f.fills, fill{len(f.out), rune(or(' '))})
	case '+':
		f.endColumn(f.column + or(8))
	case '|':
		line := len(f.out)
		for line > 0 && f.out[line-1] != '\n' {
			line--
		}
		m.spend((len(f.out) - line) / 8)
		f.endColumn(line + or(0))
	default:
		f.fail(fmt.Sprintf("the directive ~%c is not supported", d))
	}
}

func (f *formatter) integer() *big.Int {
	c := f.nextArg()
	if !f.m.isInteger(f.m.need(c)) {
		f.fail("~d needs an integer")
	}
	return f.m.number(c).asBig()
}

// decimal writes n with a point before its last digits, and perhaps commas between thousands.
func decimal(n *big.Int, fraction int, grouped bool) string {
	digits, negative := strings.CutPrefix(n.String(), "-")
	digits = strings.Repeat("0", max(0, fraction+1-len(digits))) + digits
	var out []byte
	if negative {
		out = append(out, '-')
	}
	for i := range len(digits) {
		switch left := len(digits) - fraction - i; {
		case left == 0:
			out = append(out, '.')
		case grouped && i > 0 && left > 0 && left%3 == 0:
			out = append(out, ',')
		}
		out = append(out, digits[i])
	}
	return string(out)
}

// endColumn pads the current column so that it ends at position end of the output.
func (f *formatter) endColumn(end int) {
	if len(f.fills) == 0 {
		f.fills = []fill{{len(f.out), ' '}}
	}
	pad := max(0, end-len(f.out))
	f.m.reserve(len(f.fills) * (pad + len(f.out) - f.column))
	for i, place := range slices.Backward(f.fills) {
		share := (pad + i) / (i + 1)
		f.out, pad = slices.Insert(f.out, place.at, slices.Repeat([]rune{place.with}, share)...), pad-share
	}
	f.column, f.fills = len(f.out), nil
}
