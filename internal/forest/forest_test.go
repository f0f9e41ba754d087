package forest

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/table"
)

// planted has a class that depends on a number, on whether it is missing, and on a set of 300 levels.
func planted(rows int, seed uint64) (*table.Table, *table.Column) {
	rng := rand.New(rand.NewPCG(seed, 0))
	number, noise := &table.Column{Field: table.Field{Name: "number", Kind: table.Number}}, &table.Column{Field: table.Field{Name: "noise", Kind: table.Number}}
	level := &table.Column{Field: table.Field{Name: "level", Kind: table.Category, Levels: numerals(300)}}
	target := &table.Column{Field: table.Field{Name: "class", Kind: table.Category, Levels: []string{"low", "high", "gap"}}}
	for range rows {
		x, code, class := rng.Float64(), int32(min(rng.ExpFloat64()*20, 299)), int32(0)
		if rng.IntN(8) == 0 {
			x, class = math.NaN(), 2
		} else if x > 0.7 || code%3 == 0 {
			class = 1
		}
		number.Numbers, noise.Numbers = append(number.Numbers, x), append(noise.Numbers, rng.Float64())
		level.Codes, target.Codes = append(level.Codes, code), append(target.Codes, class)
	}
	return &table.Table{Columns: []*table.Column{number, noise, level}, Rows: rows}, target
}

func classesOf(e *Ensemble, t *table.Table) (classes []int32) {
	for scores := range slices.Chunk(e.Scores(e.Inputs(t), 2), len(e.Classes())) {
		classes = append(classes, int32(slices.Index(scores, slices.Max(scores))))
	}
	return classes
}

func agreement(a, b []int32) (share float64) {
	for i := range a {
		share += float64(bit(a[i] == b[i])) / float64(len(a))
	}
	return share
}

func TestForestFindsPlantedRule(t *testing.T) {
	rows, target := planted(3000, 1)
	e, votes := Train(t.Context(), rows, target, Settings{Trees: 30, Threads: 3})
	fresh, truth := planted(3000, 2)
	if held, bag := agreement(classesOf(e, fresh), truth.Codes), agreement(votes.OutOfBag, target.Codes); held < 0.97 || math.Abs(held-bag) > 0.015 {
		t.Errorf("accuracy is %.3f on new rows and %.3f out of bag", held, bag)
	}
	// Training sends rows down by their bins, and prediction by their values.
	if !slices.Equal(votes.All, classesOf(e, rows)) {
		t.Error("the training rows' votes are not the forest's predictions")
	}
	if alone, _ := Train(t.Context(), rows, target, Settings{Trees: 30, Threads: 1}); !bytes.Equal(alone.Encode(), e.Encode()) {
		t.Error("the forest depends on the threads")
	}
	read, err := Read("f", e.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(read.Scores(read.Inputs(fresh), 1), e.Scores(e.Inputs(fresh), 1)) || !slices.Equal(read.Trees[0].Cover, e.Trees[0].Cover) {
		t.Error("the saved forest is not the one that was trained")
	}
}

func TestThousandLevelsAreLearnedAndNoiseIsNot(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	level := &table.Column{Field: table.Field{Kind: table.Category, Levels: numerals(1000)}}
	parity, noise := &table.Column{Field: table.Field{Levels: numerals(2)}}, &table.Column{Field: table.Field{Levels: numerals(2)}}
	for range 20_000 {
		code := rng.Int32N(1000)
		level.Codes, parity.Codes, noise.Codes = append(level.Codes, code), append(parity.Codes, code%2), append(noise.Codes, rng.Int32N(2))
	}
	for target, want := range map[*table.Column]float64{parity: 1, noise: 0.5} {
		_, votes := Train(t.Context(), &table.Table{Columns: []*table.Column{level}, Rows: level.Len()}, target, Settings{Trees: 20})
		if got := agreement(votes.OutOfBag, target.Codes); math.Abs(got-want) > 0.03 {
			t.Errorf("accuracy out of bag is %.3f, want about %v", got, want)
		}
	}
}

func TestLimitsHoldAndStoppingKeepsATree(t *testing.T) {
	rows, target := planted(500, 1)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	e, _ := Train(ctx, rows, target, Settings{MaxDepth: 4, MinLeaf: 9})
	if tree := e.Trees[0]; len(e.Trees) != 1 || tree.Weight != 1 || len(tree.Nodes) > 31 || len(tree.Nodes) < 5 || slices.Min(tree.Cover) < 9 {
		t.Errorf("got %d trees; the first has the covers %v", len(e.Trees), tree.Cover)
	}
}

func TestThresholdsActAsFloat32(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		threshold := math.Float32frombits(rng.Uint32() >> rng.IntN(33))
		if !(math.Abs(float64(threshold)) < math.MaxFloat32) {
			continue
		}
		atMost, below, up := roundsToAtMost(threshold), roundsToBelow(threshold), math.Inf(1)
		if float32(atMost) > threshold || float32(math.Nextafter(atMost, up)) <= threshold || float32(below) >= threshold || float32(math.Nextafter(below, up)) < threshold {
			t.Fatalf("%v gives %v and %v", threshold, atMost, below)
		}
	}
}

// samples returns the model files in testdata, by name.
func samples(t testing.TB) map[string][]byte {
	files := map[string][]byte{}
	paths, _ := filepath.Glob("testdata/*.*.*")
	for _, path := range append(paths, "testdata/version1.forest") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(path) != ".csv" {
			files[filepath.Base(path)] = data
		}
	}
	return files
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	for name, data := range samples(t) {
		whole, _ := Read(name, data)
		for end := 20; whole != nil && end < len(data)-2; end += 1 + (len(data)-end)/40 {
			// What follows an ONNX graph says nothing of the trees, and outside Python a LightGBM file ends with its parameters.
			complete := whole.Trainer == ONNX && end > len(data)-60 || bytes.HasSuffix(bytes.TrimSpace(data[:end]), []byte("end of parameters"))
			if _, err := Read(name, data[:end]); err == nil && !complete || err != nil && strings.Contains(err.Error(), "\n") {
				t.Fatalf("%s, cut at %d of %d bytes: error %v", name, end, len(data), err)
			}
		}
	}
}

func TestCountsAreChecked(t *testing.T) {
	files, huge := samples(t), strconv.Itoa(math.MaxInt32)
	for _, c := range []struct{ file, from, to string }{
		{"named.poisson.json", `"num_feature":"5","num_target"`, `"num_feature":"` + huge + `","num_target"`},
		{"named.poisson.json", `"num_class":"0"`, `"num_class":"` + huge + `"`},
		{"named.poisson.json", `"left_children":[1,`, `"left_children":[0,`},
		{"named.poisson.json", `"tree_info":[0`, `"tree_info":[7`},
		{"named.poisson.json", `"categories":[`, `"categories":[` + huge + `,`},
		{"named.softprob.ubj", "#L\x00\x00\x00\x00", "#L\x00\x00\x7f\x00"},
		{"named.multiclass.txt", "num_leaves=7", "num_leaves=" + huge},
		{"named.multiclass.txt", "max_feature_idx=4", "max_feature_idx=" + huge},
		{"named.multiclass.txt", "num_tree_per_iteration=3", "num_tree_per_iteration=" + huge},
		{"named.multiclass.txt", "cat_boundaries=0 ", "cat_boundaries=" + huge + " "},
	} {
		if _, err := Read(c.file, bytes.Replace(files[c.file], []byte(c.from), []byte(c.to), 1)); err == nil {
			t.Errorf("%s with %q was read", c.file, c.to)
		}
	}
	if _, err := Read("deep.ubj", []byte("{i\x01a"+strings.Repeat("[", 1<<20))); err == nil {
		t.Error("a million brackets were read")
	}
}

// FuzzRead checks that whatever is read can be run.
func FuzzRead(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if end := len(data) - crc32.Size; bytes.HasPrefix(data, []byte(signature)) {
			data = binary.LittleEndian.AppendUint32(slices.Clone(data[:end]), crc32.ChecksumIEEE(data[:end]))
		}
		e, err := Read("model", data)
		if e == nil || err != nil {
			return
		}
		x := Rows{slices.Repeat([][]float64{{0, 1, 70, math.NaN()}}, len(e.Schema)), 4}
		if scores := e.Scores(x, 1); len(scores) != 4*max(1, len(e.Classes())) || slices.ContainsFunc(scores, math.IsNaN) {
			t.Errorf("the scores are %v", scores)
		}
	})
}
