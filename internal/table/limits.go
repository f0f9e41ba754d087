package table

import (
	"fmt"
	"io"
)

// Limits on any table, set well above what spreadsheets allow.
const (
	MaxColumns  = 100_000
	MaxRowBytes = 16 << 20
	// maxBatchBytes keeps offsets into a chunk within 32 bits.
	maxBatchBytes = 2 << 30
	// maxStreamBytes bounds what is held of a pipe, which may never end.
	maxStreamBytes = 4 << 30
	// What is held of a file may be maxGrowth times its size, and anyway leastRoom.
	maxGrowth = 1000
	leastRoom = 128 << 20
	// cellBytes is what a cell takes beside its text.
	cellBytes = 4
)

// roomFor returns the bytes that may be held of a file of this size.
func roomFor(size int64) int64 { return max(leastRoom, maxGrowth*size) }

func errGrowth() error {
	return fmt.Errorf("the cells take more than %d times the size of the file; if it is sound, save it as CSV with every cell written out", maxGrowth)
}

// fullReader fills each buffer. A bufio.Scanner splits a long row anew after
// each read, so short reads would make it take quadratic time.
type fullReader struct{ io.Reader }

func (r fullReader) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Reader.Read(p[n:])
		n += more
	}
	return n, err
}
