package forest

import (
	"encoding/binary"
	"iter"
	"math"
)

// The wire types of Protocol Buffers.
const (
	wireVarint  = 0
	wireFixed64 = 1
	wireBytes   = 2
	wireFixed32 = 5
)

// protoField is a field of a message. data holds its bytes, whatever its wire type,
// so that one number is read as a packed list of them is.
type protoField struct {
	number uint64
	data   []byte
}

// protoReader reads messages, and notes if any was malformed.
type protoReader struct{ failed bool }

func (r *protoReader) fields(message []byte) iter.Seq[protoField] {
	return func(yield func(protoField) bool) {
		for c := (cursor{data: message}); len(c.data) > 0; {
			tag := c.varint()
			f := protoField{number: tag >> 3, data: c.data}
			switch tag & 7 {
			case wireVarint:
				c.varint()
				f.data = f.data[:len(f.data)-len(c.data)]
			case wireFixed64:
				f.data = c.take(8)
			case wireBytes:
				f.data = c.take(c.varint())
			case wireFixed32:
				f.data = c.take(4)
			default:
				c.failed = true
			}
			if r.failed = r.failed || c.failed; r.failed || !yield(f) {
				return
			}
		}
	}
}

// find returns the last field with the first number, inside it that with the second, and so on.
func (r *protoReader) find(message []byte, path ...uint64) []byte {
	for _, number := range path {
		var found []byte
		for f := range r.fields(message) {
			if f.number == number {
				found = f.data
			}
		}
		message = found
	}
	return message
}

// all returns every field with a number.
func (r *protoReader) all(message []byte, number uint64) (found [][]byte) {
	for f := range r.fields(message) {
		if f.number == number {
			found = append(found, f.data)
		}
	}
	return found
}

func (r *protoReader) appendVarints(to []float64, data []byte) []float64 {
	for c := (cursor{data: data}); len(c.data) > 0 && !r.failed; r.failed = c.failed {
		to = append(to, float64(int64(c.varint())))
	}
	return to
}

// appendFloats reads numbers of 4 or 8 bytes.
func (r *protoReader) appendFloats(to []float64, data []byte, size int) []float64 {
	for r.failed = r.failed || len(data)%size != 0; len(data) >= size; data = data[size:] {
		if size == 4 {
			to = append(to, float64(math.Float32frombits(binary.LittleEndian.Uint32(data))))
		} else {
			to = append(to, math.Float64frombits(binary.LittleEndian.Uint64(data)))
		}
	}
	return to
}
