package forest

import (
	"bytes"
	"strconv"
)

// arrays holds the arrays of numbers in an XGBoost file, which are nearly all of it. They are taken out
// before encoding/json sees the rest. That is several times quicker, and admits the bare NaN that XGBoost writes.
type arrays struct {
	all    []hoisted
	failed bool
}

// array is the place of one in arrays, counted from 1. Zero stands for an empty one.
type array int

// hoisted is the text between an array's brackets, or else the bytes of UBJSON numbers of one type.
type hoisted struct {
	data   []byte
	marker byte
}

// appendPlace keeps an array, and writes the JSON that stands for it.
func (a *arrays) appendPlace(text []byte, h hoisted) []byte {
	if len(h.data) == 0 {
		return append(text, "null"...)
	}
	a.all = append(a.all, h)
	return strconv.AppendInt(text, int64(len(a.all)), 10)
}

// hoist returns JSON text with its arrays of numbers replaced by their places.
func (a *arrays) hoist(text []byte) (rest []byte) {
	for inString := false; len(text) > 0; {
		n := 1
		switch c := text[0]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			n = min(2, len(text))
		case c == '[' && !inString:
			if items := bytes.TrimLeft(text[1:], " \t\r\n"); len(items) > 0 && items[0] != '{' && items[0] != '[' && items[0] != '"' {
				items, text, _ = bytes.Cut(items, []byte("]"))
				rest = a.appendPlace(rest, hoisted{data: items})
				continue
			}
		}
		rest, text = append(rest, text[:n]...), text[n:]
	}
	return rest
}

// decode parses an array. Each may be used once, so that a small file cannot stand for a large model.
func decode[T any](a *arrays, place array, parse func(string) (T, error), read func(*ubjson, byte) T) (items []T) {
	if place == 0 {
		return nil
	} else if place < 0 || int(place) > len(a.all) || a.all[place-1].data == nil {
		a.failed = true
		return nil
	}
	h := a.all[place-1]
	if a.all[place-1].data = nil; h.marker == 0 {
		items, err := parseAll(string(h.data), ',', parse)
		a.failed = a.failed || err != nil
		return items
	}
	u := &ubjson{cursor: cursor{data: h.data}}
	for items = make([]T, 0, int64(len(h.data))/sizeOf(h.marker)); len(u.data) > 0 && !u.failed; {
		items = append(items, read(u, h.marker))
	}
	a.failed = a.failed || u.failed
	return items
}

func (a *arrays) floats(place array) []float32 {
	return decode(a, place, parseFloat32, func(u *ubjson, marker byte) float32 { return float32(u.fraction(marker)) })
}

func parseFloat32(text string) (float32, error) {
	v, err := strconv.ParseFloat(text, 32)
	return float32(v), err
}

// integers also reads the true and false of older files.
func (a *arrays) integers(place array) []int {
	return decode(a, place, func(text string) (int, error) {
		if text == "true" || text == "false" {
			return bit(text == "true"), nil
		}
		return strconv.Atoi(text)
	}, func(u *ubjson, marker byte) int { return int(u.integer(marker)) })
}
