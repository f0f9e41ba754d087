package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/educe-ilp/educe/internal/perceive"
)

// strokes gives each digit as a path through a grid, in pairs of a column from 0 to 4 and a row from 0 to 8.
const strokes = `10 30 42 46 38 18 06 02 10
12 20 28
01 10 30 41 43 08 48
01 10 30 42 34 24 34 46 38 18 07
38 30 05 45
40 00 04 33 45 47 38 08
30 11 04 07 18 38 47 45 34 05
00 40 18
24 02 10 30 42 24 06 18 38 46 24
43 14 03 01 10 30 41 44 28`

// drawDigit returns a digit in light ink on black, with a shaky hand and a random slant and size.
func drawDigit(rng *rand.Rand, digit int) *image.Gray {
	const side, pen = perceive.Side, 1.6
	picture := image.NewGray(image.Rect(0, 0, side, side))
	width, height, slant := 2+rng.Float64(), 2+rng.Float64()/2, 0.15*rng.NormFloat64()
	var lastX, lastY float64
	for i, point := range strings.Fields(strings.Split(strokes, "\n")[digit]) {
		y := side/2 + height*(float64(point[1]-'0')-4) + 0.6*rng.NormFloat64()
		x := side/2 + width*(float64(point[0]-'0')-2) + 0.6*rng.NormFloat64() + slant*(side/2-y)
		for along := 0.0; along <= 1 && i > 0; along += 0.03 {
			for cell := range picture.Pix {
				away := math.Hypot(float64(cell%side)-lastX-along*(x-lastX), float64(cell/side)-lastY-along*(y-lastY))
				picture.Pix[cell] = max(picture.Pix[cell], 85*uint8(3*min(1, max(0, pen-away))+0.5))
			}
		}
		lastX, lastY = x, y
	}
	return picture
}

// render writes examples/less-than-digits, all but its bk.pl, into the folder given by -o.
func render(c config) error {
	const images, labelled, examples = 400, 200, 800
	rng := rand.New(rand.NewPCG(1, 3))
	d, files := &digits{}, map[string]*bytes.Buffer{"images.idx.gz": {}, "labels.csv": bytes.NewBufferString("image,digit\n"), "exs.pl": {}, "test.pl": {}}
	idx := gzip.NewWriter(files["images.idx.gz"])
	err := binary.Write(idx, binary.BigEndian, []uint32{0x803, images, perceive.Side, perceive.Side})
	for row := range images {
		d.of[row%10] = append(d.of[row%10], row)
		if err = errors.Join(err, binary.Write(idx, binary.BigEndian, drawDigit(rng, row%10).Pix)); row < labelled {
			fmt.Fprintf(files["labels.csv"], "%d,%d\n", row+1, row%10)
		}
	}
	err = errors.Join(err, idx.Close(), os.MkdirAll(filepath.Join(c.output, "new"), 0o777))
	pairs := rng.Perm(100)
	for _, part := range []struct {
		file     string
		pairs    []int
		examples int
	}{{"exs.pl", pairs[:50], examples}, {"test.pl", pairs[50:], 100}} {
		for _, e := range d.draw(rng, part.pairs, part.examples) {
			fmt.Fprintf(files[part.file], "%s(less(image(%d), image(%d))).\n", map[bool]string{true: "pos", false: "neg"}[e.Positive], e.First+1, e.Second+1)
		}
	}
	for name, digit := range map[string]int{"two": 2, "five": 5, "seven": 7} {
		picture := new(bytes.Buffer)
		files["new/"+name+".png"] = picture
		err = errors.Join(err, png.Encode(picture, drawDigit(rand.New(rand.NewPCG(2, uint64(digit))), digit)))
	}
	for name, contents := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(c.output, name), contents.Bytes(), 0o666))
	}
	return err
}
