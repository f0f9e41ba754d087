package table

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// tidy trims a cell, makes each run of spaces one space, and drops what cannot be seen,
// and the apostrophe with which a Writer guards a formula.
func tidy(cell string) string {
	if rest, guarded := strings.CutPrefix(cell, "'"); guarded && isFormula(rest) {
		cell = rest
	}
	plain := true
	for i := range len(cell) {
		c := cell[i]
		plain = plain && c >= ' ' && c <= '~' && (c != ' ' || i > 0 && i < len(cell)-1 && cell[i-1] != ' ')
	}
	if plain {
		return cell
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\u00ad' {
			return -1
		}
		return r
	}, cell)
	return strings.Join(strings.Fields(norm.NFC.String(visible)), " ")
}

// Fold returns the text by which categories are compared: letter case, spacing, a
// full stop after a word and the Unicode form do not count, and 1.0 is 1.
func Fold(cell string) string {
	s := tidy(cell)
	if !isASCII(s) {
		s = strings.Map(unicode.ToUpper, norm.NFKC.String(s)) // so that both forms of sigma meet
	}
	if whole, decimals, ok := strings.Cut(s, "."); ok && decimals != "" && strings.Trim(decimals, "0") == "" &&
		strings.TrimLeftFunc(strings.TrimPrefix(whole, "-"), isDigit) == "" && whole != "" {
		return whole
	}
	if n := len(s) - 1; n > 1 && s[n] == '.' && isLetter(rune(s[n-1])) {
		s = s[:n]
	}
	return strings.ToLower(s)
}

// MissingMarks returns the texts that stand for no value in any column, in lower case.
func MissingMarks() []string {
	return []string{"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", `\n`}
}

func isMissing(folded string) bool { return slices.Contains(MissingMarks(), folded) }

// isMissingQuantity also accepts texts that could be a category, but not a number or a date.
func isMissingQuantity(cell string) bool {
	if cell == "" {
		return true
	}
	switch s := Fold(cell); s {
	case "-", "--", "–", "—", ".", "none", "nil", "nat", "missing", "unknown", "n.a":
		return true
	default:
		return isMissing(s)
	}
}

// Truth reports whether a cell says yes or no, and which.
func Truth(cell string) (value, ok bool) {
	switch Fold(cell) {
	case "true", "yes", "t", "y", "1":
		return true, true
	case "false", "no", "f", "n", "0":
		return false, true
	}
	return false, false
}

// Key returns the text that all spellings of one of f's values share.
func (f *Field) Key(cell string) string {
	if f.Kind == Exact {
		return tidy(cell)
	}
	if f.Kind == Boolean {
		if value, ok := Truth(cell); ok && value {
			return "true"
		} else if ok {
			return "false"
		}
	}
	return Fold(cell)
}

// spellings codes each cell by its exact text, in order of first appearance.
func spellings(cells Cells, rows int) (codes []int32, texts []string, counts []int) {
	codes = make([]int32, rows)
	index := map[string]int32{}
	for row, cell := range cells.All() {
		code, ok := index[cell]
		if !ok {
			code = int32(len(texts))
			index[cell], texts, counts = code, append(texts, cell), append(counts, 0)
		}
		codes[row] = code
		counts[code]++
	}
	return codes, texts, counts
}

// readLevels codes the cells of c by their Key. The values that known lists keep
// its codes, even if they look missing. Others are added to Levels, each in its commonest spelling.
func (c *Column) readLevels(codes []int32, texts []string, counts []int, known map[string]int32) {
	c.Levels = slices.Clip(c.Levels)
	base := len(c.Levels)
	index, recode := make(map[string]int32, len(texts)), make([]int32, len(texts))
	var most []int
	for i, text := range texts {
		key := c.Key(text)
		code, ok := known[key]
		if !ok {
			code, ok = index[key]
		}
		switch {
		case !ok && (key == "" || c.Kind != Exact && isMissing(key)):
			code = Missing
		case !ok:
			code = int32(len(c.Levels))
			index[key], c.Levels, most = code, append(c.Levels, tidy(text)), append(most, counts[i])
		case int(code) >= base && counts[i] > most[int(code)-base]:
			c.Levels[code], most[int(code)-base] = tidy(text), counts[i]
		}
		recode[i] = code
	}
	for row, code := range codes {
		codes[row] = recode[code]
	}
	c.Codes = codes
}

// areTruths reports whether texts are spellings of both yes and no, and nothing else.
func areTruths(texts []string) bool {
	seen := map[string]bool{}
	var yes, no bool
	for _, text := range texts {
		key := Fold(text)
		if isMissing(key) {
			continue
		}
		value, ok := Truth(key)
		if !ok {
			return false
		}
		seen[key], yes, no = true, yes || value, no || !value
	}
	// Letters from two pairs, such as f and y, are more likely codes.
	pairs := 0
	for _, pair := range []string{"tf", "yn", "10"} {
		if seen[pair[:1]] || seen[pair[1:]] {
			pairs++
		}
	}
	return yes && no && pairs <= 1
}

// areCapitals reports whether NA stands among other short codes in capitals, as a region or a country does.
func areCapitals(texts []string) bool {
	return len(texts) > 2 && slices.Contains(texts, "NA") && !slices.ContainsFunc(texts, func(s string) bool {
		return len(s) == 1 || len(s) > 5 || strings.ContainsFunc(s, func(r rune) bool { return r < 'A' || r > 'Z' })
	}) && !areTruths(texts)
}
