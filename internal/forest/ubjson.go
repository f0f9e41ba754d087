package forest

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// maxNesting bounds the arrays and objects inside each other. XGBoost's models have seven.
const maxNesting = 32

// isUBJSON tells a binary object from a JSON one: the length of its first key follows the brace.
func isUBJSON(data []byte) bool { return len(data) > 1 && strings.IndexByte("LlIUi$#", data[1]) >= 0 }

// transcode rewrites Universal Binary JSON as JSON text, so that one schema reads both. It hoists the typed arrays.
func (a *arrays) transcode(data []byte) []byte {
	u := &ubjson{cursor: cursor{data: data}, arrays: a}
	u.value(u.marker(), 0)
	a.failed = u.failed
	return u.text
}

type ubjson struct {
	cursor
	arrays *arrays
	text   []byte
}

func (u *ubjson) marker() byte { return u.fixed(1)[0] }

// accept passes over a marker if it comes next.
func (u *ubjson) accept(marker byte) bool {
	return len(u.data) > 0 && u.data[0] == marker && u.marker() == marker
}

func (u *ubjson) integer(marker byte) int64 {
	switch marker {
	case 'i':
		return int64(int8(u.marker()))
	case 'U':
		return int64(u.marker())
	case 'I':
		return int64(int16(binary.BigEndian.Uint16(u.fixed(2))))
	case 'l':
		return int64(int32(binary.BigEndian.Uint32(u.fixed(4))))
	case 'L':
		return int64(binary.BigEndian.Uint64(u.fixed(8)))
	}
	u.failed = true
	return 0
}

func (u *ubjson) string() {
	quoted, _ := json.Marshal(string(u.take(uint64(u.integer(u.marker()))))) // a string always encodes
	u.text = append(u.text, quoted...)
}

// fraction reads a number of any type.
func (u *ubjson) fraction(marker byte) float64 {
	switch marker {
	case 'd':
		return float64(math.Float32frombits(binary.BigEndian.Uint32(u.fixed(4))))
	case 'D':
		return math.Float64frombits(binary.BigEndian.Uint64(u.fixed(8)))
	}
	return float64(u.integer(marker))
}

// sizeOf returns the bytes in a number of a type, or 0 if the type is no number.
func sizeOf(marker byte) int64 {
	return [...]int64{0, 1, 1, 2, 4, 8, 4, 8}[1+strings.IndexByte("iUIlLdD", marker)]
}

func (u *ubjson) value(marker byte, depth int) {
	switch marker {
	case 'Z':
		u.text = append(u.text, "null"...)
	case 'T', 'F':
		u.text = strconv.AppendBool(u.text, marker == 'T')
	case 'd', 'D':
		u.text = strconv.AppendFloat(u.text, u.fraction(marker), 'g', -1, 64)
	case 'S':
		u.string()
	case '[':
		u.container('[', ']', depth)
	case '{':
		u.container('{', '}', depth)
	default:
		u.text = strconv.AppendInt(u.text, u.integer(marker), 10)
	}
}

// container reads an array or an object, which may state the type of its items and their count.
func (u *ubjson) container(open, end byte, depth int) {
	var typed byte
	if u.accept('$') {
		typed = u.marker()
		u.failed = u.failed || sizeOf(typed) == 0
	}
	count, counted := int64(0), u.accept('#')
	if counted {
		count = u.integer(u.marker())
	}
	u.failed = u.failed || depth == maxNesting || count < 0 || count > int64(len(u.data))
	if typed != 0 && counted && open == '[' && !u.failed {
		u.text = u.arrays.appendPlace(u.text, hoisted{u.take(uint64(count * sizeOf(typed))), typed})
		return
	}
	u.text = append(u.text, open)
	for i := int64(0); !u.failed && (counted && i < count || !counted && !u.accept(end)); i++ {
		if i > 0 {
			u.text = append(u.text, ',')
		}
		if open == '{' {
			u.string()
			u.text = append(u.text, ':')
		}
		if typed != 0 {
			u.value(typed, depth+1)
		} else {
			u.value(u.marker(), depth+1)
		}
	}
	u.text = append(u.text, end)
}
