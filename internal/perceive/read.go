package perceive

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/safefile"
	"github.com/educe-ilp/educe/internal/table"
)

// Limits on one image. Scaling takes memory for each line of it.
const (
	maxPixels = 1 << 26
	maxSide   = 1 << 16
)

func checkSize(width, height uint64) error {
	if pixels := width * height; pixels == 0 || pixels > maxPixels || max(width, height) > maxSide {
		return fmt.Errorf("an image is %d by %d pixels; educe takes from 1 to %d million, and at most %d on a side", width, height, maxPixels/1_000_000, maxSide)
	}
	return nil
}

// Read reads a folder of PNG and JPEG files, a table with a name and a vector in each row, or an IDX file.
func Read(ctx context.Context, source string) (*Set, error) {
	s := &Set{Source: source, Files: []string{source}, Images: true, Width: Side * Side}
	info, err := os.Stat(source)
	switch {
	case err != nil:
	case info.IsDir():
		err = s.readFolder(ctx)
	case table.IsFile(source):
		err = s.readVectors()
	default:
		err = s.readIDX()
	}
	if err == nil && len(s.Names) == 0 {
		err = errors.New("there are no PNG or JPEG images or vectors here")
	}
	return s, safefile.Located(source, err)
}

func isImageFile(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(name)))
}

func (s *Set) readFolder(ctx context.Context) error {
	return fs.WalkDir(os.DirFS(s.Source), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(s.Source, name)
		switch {
		case err != nil:
			return safefile.Located(file, err)
		case entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !isImageFile(name):
			return ctx.Err()
		}
		picture, err := decode(file)
		if err != nil {
			return safefile.Located(file, err)
		}
		s.Files = append(s.Files, file)
		if err := s.addImage(logic.Atom(strings.TrimSuffix(name, filepath.Ext(name))), picture, file); err != nil {
			return err
		}
		return ctx.Err()
	})
}

func decode(file string) (image.Image, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	unreadable := func(err error) error {
		return diag.At(diag.Place{File: file}, "this cannot be read as a PNG or JPEG image (%v)", err)
	}
	size, _, err := image.DecodeConfig(f)
	if err != nil {
		return nil, unreadable(err)
	} else if err := checkSize(uint64(size.Width), uint64(size.Height)); err != nil {
		return nil, err
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(f)
	if err != nil {
		return nil, unreadable(err)
	}
	return picture, nil
}

// addImage scales a picture to shades of grey, light on dark whichever way it was drawn.
func (s *Set) addImage(name logic.Term, picture image.Image, file string) error {
	row, err := s.add(name, diag.Place{File: file})
	if err != nil {
		return err
	}
	frame := image.Rect(0, 0, Side, Side)
	grey, ok := picture.(*image.Gray)
	if !ok || grey.Rect != frame || grey.Stride != Side {
		grey = image.NewGray(frame)
		draw.Draw(grey, frame, image.White, image.Point{}, draw.Src)
		draw.BiLinear.Scale(grey, frame, picture, picture.Bounds(), draw.Over, nil)
	}
	edge, flip := 0, uint8(0)
	for i := range Side {
		edge += int(grey.Pix[i]) + int(grey.Pix[(Side-1)*Side+i]) + int(grey.Pix[i*Side]) + int(grey.Pix[i*Side+Side-1])
	}
	if edge > 4*Side*127 {
		flip = 255
	}
	for i, shade := range grey.Pix {
		row[i] = float32(shade^flip) / 255
	}
	return nil
}

// readIDX calls each with every item of an IDX file of bytes that has this many dimensions, and their sizes.
func readIDX(file string, dimensions int, each func(item []byte, sizes []uint32) error) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	var r io.Reader = bufio.NewReader(f)
	if strings.EqualFold(filepath.Ext(file), ".gz") {
		if r, err = gzip.NewReader(r); err != nil {
			return err
		}
	}
	const unsignedBytes = 0x800
	header, at := make([]uint32, 1+dimensions), diag.Place{File: file}
	if err := binary.Read(r, binary.BigEndian, header); err != nil || header[0] != uint32(unsignedBytes+dimensions) {
		return diag.At(at, "this is no table, and no IDX file of bytes in %d dimensions", dimensions)
	}
	sides := slices.Concat(header[2:], []uint32{1, 1})
	if err := checkSize(uint64(sides[1]), uint64(sides[0])); err != nil {
		return err
	} else if header[1] > maxImages {
		return errTooMany(at, maxImages)
	}
	item := make([]byte, sides[0]*sides[1])
	for i := range header[1] {
		if _, err := io.ReadFull(r, item); err != nil {
			return diag.At(at, "item %d of %d cannot be read (%v)", i+1, header[1], err)
		} else if err := each(item, header[1:]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) readIDX() error {
	return readIDX(s.Source, 3, func(pixels []byte, sizes []uint32) error {
		if s.numbers == nil {
			const trusted = 1 << 16 // a header may claim more images than there are
			s.numbers = make([]float32, 0, int(min(sizes[0], trusted))*s.Width)
		}
		picture := &image.Gray{Pix: pixels, Stride: int(sizes[2]), Rect: image.Rect(0, 0, int(sizes[2]), int(sizes[1]))}
		return s.addImage(logic.New("image", logic.Int(len(s.Names)+1)), picture, s.Source)
	})
}

func (s *Set) readVectors() error {
	sheet, _, err := table.Read(s.Source, table.Options{})
	if err != nil {
		return err
	} else if len(sheet.Columns) < 2 {
		return errors.New("a table of vectors needs a column of names, then columns of numbers")
	}
	s.Images, s.Width = false, len(sheet.Columns)-1
	for i, name := range sheet.Columns[0].All() {
		row, err := s.add(table.Constant(name), sheet.Place(i))
		if err != nil {
			return err
		}
		for j := range row {
			cell := sheet.Columns[j+1].At(i)
			v, ok := table.ParseNumber(cell)
			if row[j] = float32(v); !ok || !(math.Abs(v) < 1e15) {
				return diag.At(sheet.Place(i), "%s is %.40q, where a vector needs a number; only the first column may hold text", sheet.Names[j+1], cell)
			}
		}
	}
	return nil
}

// ReadLabels reads the symbols that some percepts show, from a table of names
// and labels, or from an IDX file with a label for each.
func (s *Set) ReadLabels(file string) error {
	s.Files = append(s.Files, file)
	if table.IsFile(file) {
		return safefile.Located(file, s.readLabelTable(file))
	}
	err := readIDX(file, 1, func(label []byte, _ []uint32) error {
		if s.Labels = append(s.Labels, logic.Int(label[0])); len(s.Labels) > len(s.Names) {
			return diag.At(diag.Place{File: file}, "there are more labels than the %d images of %s", len(s.Names), s.Source)
		}
		return nil
	})
	if err == nil && len(s.Labels) < len(s.Names) {
		err = diag.At(diag.Place{File: file}, "there are %d labels for the %d images of %s", len(s.Labels), len(s.Names), s.Source)
	}
	return safefile.Located(file, err)
}

func (s *Set) readLabelTable(file string) error {
	sheet, _, err := table.Read(file, table.Options{ShortRows: true})
	if err != nil {
		return err
	} else if len(sheet.Columns) != 2 {
		return errors.New("a table of labels needs two columns: a name, and the symbol that it shows")
	}
	for i, name := range sheet.Columns[0].All() {
		term := table.Constant(name)
		if number, ok := term.(logic.Int); ok && logic.Args(s.Names[0]) != nil {
			term = logic.New("image", number)
		}
		row, err := s.Find(term)
		if err != nil {
			return diag.At(sheet.Place(i), "%v", err)
		}
		if label := sheet.Columns[1].At(i); strings.TrimSpace(label) != "" {
			if s.Labels == nil {
				s.Labels = make([]logic.Term, len(s.Names))
			}
			s.Labels[row] = table.Constant(label)
		}
	}
	return nil
}
