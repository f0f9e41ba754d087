package fill

import (
	"math/big"
	"slices"
	"strings"
)

// A count of decimals may be negative, to round to tens and so on, or else one of these.
const (
	typedDecimals = -100 - iota // as many as the cell has
	allDecimals                 // as many as the number needs
)

// maxDigits bounds the numbers that are read as numbers.
const maxDigits = 18

// numberFormat reads the one number in some text and writes it anew. Its
// arithmetic is decimal and exact, and it rounds halves away from zero.
type numberFormat struct {
	readMark string // the decimal mark of the input
	shift    int    // the number is multiplied by ten to this power
	decimals int
	width    int // the least number of digits before the mark
	group    string
	mark     string
}

// decimal is digits / 10^scale.
type decimal struct {
	negative bool
	digits   string
	scale    int
}

// readNumber reads from the first digit of text to the last. Each separator
// between them must be the decimal mark or stand before a group of three digits.
func readNumber(text, decimalMark string) (decimal, bool) {
	var buffer [8]span
	runs := tokenPattern(digitsToken).find(buffer[:0], text)
	if len(runs) == 0 {
		return decimal{}, false
	}
	var d decimal
	for i, run := range runs {
		switch before := gap(text, runs, i).of(text); {
		case i == 0:
			// After a word, as in ID-42 or No.5, a mark is no part of the number.
			plain := !strings.ContainsFunc(before, func(r rune) bool { return classOf(r)&letter != 0 })
			d.negative = plain && strings.ContainsAny(before, "-−") || strings.HasSuffix(before, " -") ||
				plain && strings.Contains(before, "(") && strings.HasSuffix(text, ")") // as accountants write it
			if plain && strings.HasSuffix(before, decimalMark) {
				d.scale = run.hi - run.lo
			}
		case d.scale > 0:
			return d, false
		case before == decimalMark:
			d.scale = run.hi - run.lo
		case run.hi-run.lo != 3 || !slices.Contains([]string{",", ".", " ", "'", "\u00a0"}, before):
			return d, false
		}
		d.digits += run.of(text)
	}
	return d, len(d.digits) <= maxDigits
}

func (f *numberFormat) rewrite(text string) string {
	if d, ok := readNumber(text, f.readMark); ok {
		return f.write(d)
	}
	return ""
}

func (f *numberFormat) write(d decimal) string {
	scale, decimals := d.scale-f.shift, f.decimals
	if decimals <= typedDecimals {
		decimals = max(0, scale)
	}
	digits := strings.TrimLeft(d.digits+strings.Repeat("0", max(0, decimals-scale)), "0")
	if drop := scale - decimals; drop > 0 {
		digits = round(pad(digits, drop+1), drop)
	}
	sign := ""
	if d.negative && digits != "" {
		sign = "-"
	}
	if decimals < 0 && digits != "" {
		digits += strings.Repeat("0", -decimals)
	}
	decimals = max(0, decimals)
	digits = pad(digits, f.width+decimals)
	whole, fraction := digits[:len(digits)-decimals], digits[len(digits)-decimals:]
	if f.decimals == allDecimals {
		fraction = strings.TrimRight(fraction, "0")
	}
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + f.group + whole[i:]
	}
	if fraction == "" {
		return sign + whole
	}
	return sign + whole + f.mark + fraction
}

func pad(digits string, width int) string {
	return strings.Repeat("0", max(0, width-len(digits))) + digits
}

// round drops the last digits of a number. The result has no leading zero.
func round(digits string, drop int) string {
	kept := digits[:len(digits)-drop]
	if digits[len(kept)] >= '5' {
		n, _ := new(big.Int).SetString(kept, 10)
		kept = n.Add(n, big.NewInt(1)).String()
	}
	return strings.TrimLeft(kept, "0")
}

// numberStyles lists the ways of writing a number of which the outputs show signs.
func numberStyles(outputs []string) (styles []numberFormat) {
	widths, places, groups, marks := []int{1}, []int{0, typedDecimals, allDecimals}, []string{""}, []string{"."}
	for _, output := range outputs {
		runs := tokenPattern(digitsToken).find(nil, output)
		for i, run := range runs {
			size, before := run.hi-run.lo, gap(output, runs, i).of(output)
			if i > 0 && (before == "." || before == ",") {
				places, marks = addNew(places, size), addNew(marks, before)
			} else if output[run.lo] == '0' {
				widths = addNew(widths, size)
			}
			for zeros := 1; zeros <= size-len(strings.TrimRight(run.of(output), "0")) && zeros <= 3; zeros++ {
				places = addNew(places, -zeros)
			}
			if i > 0 && size == 3 && slices.Contains([]string{",", ".", " ", "'"}, before) {
				groups = addNew(groups, before)
			}
		}
	}
	for _, width := range widths {
		for _, decimals := range places {
			for _, group := range groups {
				for _, mark := range marks {
					if mark != group || mark == "." && decimals <= 0 && decimals > typedDecimals {
						styles = append(styles, numberFormat{decimals: decimals, width: width, group: group, mark: mark})
					}
				}
			}
		}
	}
	return styles
}

// cost is the size of f, where its result stands before the text after.
func (f numberFormat) cost(after string) float64 {
	cost := 2.4
	for _, unusual := range []bool{f.width > 1, f.group != "" || f.mark != ".", f.readMark != "."} {
		if unusual {
			cost += 0.3
		}
	}
	if (f.decimals == allDecimals) == (f.shift == 0) && f.decimals <= typedDecimals {
		cost += 0.1 // zeros at the end are kept, unless scaling made them
	} else if f.decimals < 0 && f.decimals > typedDecimals {
		cost += 2
	}
	unit := map[int]string{2: "%", -3: "k", -6: "m"}[f.shift]
	if f.shift != 0 && (unit == "" || !strings.HasPrefix(strings.ToLower(strings.TrimSpace(after)), unit)) {
		cost += 2.5
	}
	return cost
}

// proposeNumbers proposes each style, at each scale, under which the chain gives some part of the first output.
func (s *search) proposeNumbers(c *chain, propose func(step, float64)) {
	for _, readMark := range []string{".", ","} {
		d, ok := readNumber(c.values[0].text(), readMark)
		if !ok {
			continue
		}
		for _, shift := range []int{0, 2, -2, -3, 3, -6} {
			for _, f := range s.styles {
				f.readMark, f.shift = readMark, shift
				written := f.write(d)
				// Scaling and rounding all of a number away would explain any zero.
				if _, after, ok := strings.Cut(s.outputs[0], written); ok && (shift == 0 || strings.ContainsAny(written, "123456789")) && s.showsPlaces(c, f) {
					propose(step{op: opNumber, number: new(f)}, f.cost(after))
				}
			}
		}
	}
}

// showsPlaces reports whether the examples call for the decimal places of f.
// No row loses digits unless one of them was rounded or padded.
func (s *search) showsPlaces(c *chain, f numberFormat) bool {
	exact := f
	exact.decimals = allDecimals
	return f.decimals <= typedDecimals || slices.ContainsFunc(c.values[:len(s.outputs)], func(v value) bool { return f.rewrite(v.text()) != exact.rewrite(v.text()) })
}

func addNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
