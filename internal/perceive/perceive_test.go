package perceive

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

// write saves a file under dir, and returns its path.
func write(t testing.TB, dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, source string) *Set {
	s, err := Read(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func idx(data []byte, sizes ...uint32) []byte {
	header, _ := binary.Append(nil, binary.BigEndian, append([]uint32{0x800 + uint32(len(sizes))}, sizes...))
	return append(header, data...)
}

// bar draws a wide, low rectangle off the centre, so that a transposed or mirrored copy differs.
func bar(scale int, ink, paper color.Color) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, Side*scale, Side*scale))
	for cell := range Side * Side * scale * scale {
		at := image.Pt(cell%(Side*scale), cell/(Side*scale))
		if picture.Set(at.X, at.Y, paper); at.Div(scale).In(image.Rect(4, 6, 20, 12)) {
			picture.Set(at.X, at.Y, ink)
		}
	}
	return picture
}

func TestOnePictureInEveryForm(t *testing.T) {
	dir, pixels := t.TempDir(), make([]byte, Side*Side)
	for i := range pixels {
		pixels[i] = bar(1, color.White, color.Black).Pix[4*i]
	}
	for name, picture := range map[string]image.Image{
		"light.png": bar(1, color.White, color.Black), "sub/dark.PNG": bar(4, color.Black, color.White),
		"clear.png": bar(2, color.Black, color.Transparent), "photo.jpg": bar(8, color.Black, color.White),
	} {
		var file bytes.Buffer
		if name == "photo.jpg" {
			jpeg.Encode(&file, picture, nil)
		} else {
			png.Encode(&file, picture)
		}
		write(t, dir, name, file.Bytes())
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	packer.Write(idx(pixels, 1, Side, Side))
	packer.Close()
	folder, file := read(t, dir), read(t, write(t, dir, "images.idx.gz", packed.Bytes()))
	for name, s := range map[logic.Term]*Set{
		logic.Atom("light"): folder, logic.Atom("sub/dark"): folder, logic.Atom("clear.png"): folder,
		logic.String(`images\photo.jpg`): folder, logic.New("image", logic.Int(1)): file,
	} {
		row, err := s.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		off := 0.0
		for i, shade := range s.Row(row) {
			off += math.Abs(float64(shade) - float64(pixels[i])/255)
		}
		if off > 15 {
			t.Errorf("%s differs by %.1f pixels", logic.Format(name), off)
		}
	}
}

func TestBadInputIsNamedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ file, text, source, labels, want string }{
		{"in/a.png", "text", "in", "", "a.png: this cannot be read as a PNG or JPEG image"},
		{"in/notes.txt", "text", "in", "", "in: there are no PNG or JPEG images"},
		{"in.idx", string(idx(make([]byte, 5), 2, 2, 2)), "in.idx", "", "in.idx: item 2 of 2 cannot be read"},
		{"in.idx", string(idx(nil, 1, 1<<20, 1<<20)), "in.idx", "", "in.idx: an image is 1048576 by 1048576 pixels"},
		{"in.csv", "name,x,y\na,1,2\nb,3,four\n", "in.csv", "", `in.csv:3: y is "four"`},
		{"in.csv", "name,x\na,1\na,2\n", "in.csv", "", "in.csv:3: this is the second to be called a"},
		{"in.csv", "name,x\na,1\n", "in.csv", "name,label\nb,1\n", "labels.csv:2: b is not in"},
	} {
		dir := t.TempDir()
		write(t, dir, c.file, []byte(c.text))
		s, err := Read(t.Context(), filepath.Join(dir, c.source))
		if c.labels != "" {
			err = s.ReadLabels(write(t, dir, "labels.csv", []byte(c.labels)))
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

const symbols, percepts = 4, 400

// clusters returns vectors far from the origin and of unlike scales. Vector i shows symbol i%symbols.
func clusters(t *testing.T, seed uint64) *Set {
	rng, text := rand.New(rand.NewPCG(seed, 1)), []byte("name,x,y,constant\n")
	for i := range percepts {
		text = fmt.Appendf(text, "v%d,%.3f,%.6f,7\n", i, 500+100*float64(i%2)+10*rng.NormFloat64(), 0.01*float64(i%symbols/2)+0.001*rng.NormFloat64())
	}
	return read(t, write(t, t.TempDir(), "vectors.csv", text))
}

// likeliest returns the symbol that r sees in each percept of s.
func likeliest(r *Reader, s *Set) (seen []logic.Term) {
	for row := range slices.Chunk(r.Distributions(s, count(len(s.Names))), len(r.Symbols)) {
		seen = append(seen, r.Symbols[slices.Index(row, slices.Max(row))])
	}
	return seen
}

func TestSupervisedReaderSurvivesSaving(t *testing.T) {
	train := clusters(t, 1)
	for i := range percepts {
		train.Labels = append(train.Labels, logic.Int(i%symbols))
	}
	trained := Training{Context: t.Context(), Threads: 1}.Supervised(train)
	saved, err := ReaderOf(logic.Program{Notes: []logic.Term{trained.Note()}})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(likeliest(saved, clusters(t, 2)), train.Labels) || !slices.Equal(saved.net.Weights, trained.net.Weights) {
		t.Error("the saved reader misreads new vectors")
	}
}

func TestJointTrainingSortsVectorsWithNoLabels(t *testing.T) {
	rng, examples := rand.New(rand.NewPCG(3, 3)), make([]Example, 1000)
	for i := range examples {
		x, y := rng.IntN(percepts), rng.IntN(percepts)
		examples[i] = Example{x, y, x%symbols < y%symbols}
	}
	// A group's place in the order is the number of groups that are less than it.
	rank := func(table Table) ([]int, func(x, y int) bool) {
		symbolOf := make([]int, symbols)
		for _, row := range table {
			for y, cell := range row {
				symbolOf[y] += side(cell[1] > cell[0])
			}
		}
		return symbolOf, func(x, y int) bool { return x < y }
	}
	names := []logic.Term{logic.Int(0), logic.Int(1), logic.Int(2), logic.Int(3)}
	reader := Training{Context: t.Context(), Threads: 1}.Joint(clusters(t, 1), examples, names, rank)
	if got := likeliest(reader, clusters(t, 2)); !slices.Equal(got, slices.Repeat(names, percepts/symbols)) {
		t.Errorf("new vectors are read as %v", got)
	}
}

func FuzzIDX(f *testing.F) {
	f.Add(idx(make([]byte, 12), 2, 3, 2), idx([]byte{1, 2}, 2))
	f.Fuzz(func(t *testing.T, images, labels []byte) {
		dir := t.TempDir()
		s, err := Read(t.Context(), write(t, dir, "images.idx", images))
		if err == nil && s.ReadLabels(write(t, dir, "labels.idx", labels)) == nil && len(s.Labels) != len(s.Names) {
			t.Errorf("%d labels for %d images", len(s.Labels), len(s.Names))
		}
	})
}

func FuzzNote(f *testing.F) {
	f.Add(`network(1, vectors, [1, 2], [low, high], "AACAvwAAgD8AAAAAAAAAAA==")`)
	f.Fuzz(func(t *testing.T, text string) {
		note, err := logic.NewReader("note", text).Only()
		if err != nil {
			return
		}
		if r, _ := ReaderOf(logic.Program{Notes: []logic.Term{note}}); r != nil {
			width := r.net.Sizes[0]
			if got := r.Distributions(&Set{Width: width, numbers: make([]float32, width)}, []int{0}); len(got) != len(r.Symbols) {
				t.Errorf("%v for %d symbols", got, len(r.Symbols))
			}
		}
	})
}
