package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/educe-ilp/educe/internal/diag"
)

// maxStreamBytes bounds a pipe or a device, which has no size to check first and may never end.
const maxStreamBytes = 256 << 20

// Input is an open file that may hold only so many bytes. Its errors are diag.Messages.
type Input struct {
	*os.File
	// Size is 0 for a pipe or a device.
	Size   int
	limit  int
	stream bool
}

// Open opens a file of at most limit bytes.
func Open(path string, limit int) (*Input, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Located(path, err)
	}
	info, err := f.Stat()
	if err != nil {
		f.Close()
		return nil, Located(path, err)
	}
	in := &Input{File: f, Size: int(info.Size()), limit: limit}
	if !info.Mode().IsRegular() && limit > maxStreamBytes {
		in.limit, in.stream = maxStreamBytes, true
	}
	if in.Size > in.limit {
		f.Close()
		return nil, in.tooLarge()
	}
	return in, nil
}

// Read returns the contents of a file of at most limit bytes.
func Read(path string, limit int) ([]byte, error) {
	in, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.AppendRest(nil, in.Size)
}

// AppendRest returns a copy of start and then the rest of the file, which is about this many bytes.
func (in *Input) AppendRest(start []byte, unread int) (data []byte, err error) {
	rest := io.LimitReader(in, int64(in.limit)+1)
	if in.stream { // ReadAll takes half the memory of a Buffer that has to grow
		data, err = io.ReadAll(io.MultiReader(bytes.NewReader(start), rest))
	} else {
		buffer := bytes.NewBuffer(append(make([]byte, 0, len(start)+unread+bytes.MinRead), start...))
		_, err = buffer.ReadFrom(rest)
		data = buffer.Bytes()
	}
	if len(data) > in.limit {
		return nil, in.tooLarge()
	}
	return data, Located(in.Name(), err)
}

func (in *Input) tooLarge() error {
	place, size := diag.Place{File: in.Name()}, fmt.Sprintf("%d MB", in.limit>>20)
	if in.stream {
		return diag.At(place, "more than %s came from this pipe or device; save it as a file", size)
	} else if in.limit >= 1<<30 {
		size = fmt.Sprintf("%d GB", in.limit>>30)
	}
	return diag.At(place, "the file is larger than %s, which is the most for its kind", size)
}

// Located gives an error the place of a file, unless it is nil or has a place.
func Located(path string, err error) error {
	if _, ok := errors.AsType[diag.Message](err); ok || err == nil {
		return err
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return diag.At(diag.Place{File: path}, "%v", err)
}
