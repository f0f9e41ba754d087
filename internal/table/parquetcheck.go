package table

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// parquet-go's decoders recurse and allocate as their input tells them to. These checks come first.

// decodeThrift reads a footer or the header of a page.
func decodeThrift(r thrift.Reader, into any) error {
	if thrift.NewDecoder(&shallowReader{thriftReader: r}).Decode(into) != nil {
		return errDamaged
	}
	return nil
}

// thriftReader has this name because it has a method called Reader.
type thriftReader = thrift.Reader

// shallowReader fails on structs that nest deeper than maxNesting, and on the containers that Parquet does not use.
type shallowReader struct {
	thriftReader
	// open holds, for each level, how many structs have yet to end there.
	open []int32
}

func (r *shallowReader) enter(t thrift.Type, count int32) error {
	if t == thrift.STRUCT && count > 0 {
		r.open = append(r.open, count)
	}
	if len(r.open) > maxNesting || t == thrift.SET || t == thrift.MAP {
		return errDamaged
	}
	return nil
}

func (r *shallowReader) ReadField() (thrift.Field, error) {
	f, err := r.thriftReader.ReadField()
	if err != nil {
		return f, err
	}
	if last := len(r.open) - 1; f.Type == thrift.STOP && last >= 0 {
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return f, r.enter(f.Type, 1)
}

func (r *shallowReader) ReadList() (thrift.List, error) {
	l, err := r.thriftReader.ReadList()
	if err != nil || l.Type == thrift.LIST {
		return l, errDamaged
	}
	return l, r.enter(l.Type, l.Size)
}

// runsOf returns the runs at the start of data that hold n values of this width in bits.
// It panics, as a slice does, if they hold fewer or far more.
func runsOf(data []byte, width, n int) []byte {
	const padding = 1 << 16 // a writer may round its last run up
	end := 0
	for n > 0 {
		header, size := binary.Uvarint(data[end:])
		count, length := int(min(header>>1, 1<<32)), (width+7)/8
		if header&1 == 1 { // bit-packed, in groups of eight
			count, length = 8*count, count*width
		}
		if end, n = end+size+length, n-count; size <= 0 || n < -padding {
			panic(errDamaged)
		}
	}
	return data[:end:len(data)]
}

// deltaCount returns the number of values that a delta encoding claims, which follows the sizes of its blocks.
func deltaCount(data []byte) (count uint64) {
	for range 3 {
		var size int
		count, size = binary.Uvarint(data)
		data = data[size:]
	}
	return count
}
