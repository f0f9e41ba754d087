package forest

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// The file of a trained forest is described in docs/forests.md.
const (
	signature = "educe forest "
	version   = "1"
)

// The first number of a node in a file is its kind, plus its feature or class shifted by kindBits.
const (
	pureLeaf = iota
	mixedLeaf
	missingGoesRight
	missingGoesLeft
	kindBits = 2
)

type storedField struct {
	Name      string           `json:"name"`
	Kind      table.Kind       `json:"type"`
	Style     table.Style      `json:"style,omitempty"`
	Spellings []table.Spelling `json:"spellings,omitempty"`
	Unit      string           `json:"unit,omitempty"`
	Levels    []string         `json:"values,omitempty"`
}

func stored(f table.Field) storedField {
	return storedField{f.Name, f.Kind, f.Style, f.Spellings, f.Unit, f.Levels}
}

func (f storedField) field() table.Field {
	return table.Field{Name: f.Name, Kind: f.Kind, Style: f.Style, Spellings: f.Spellings, Unit: f.Unit, Levels: f.Levels}
}

type storedHeader struct {
	Target   storedField   `json:"target"`
	Positive int           `json:"positive"`
	Columns  []storedField `json:"columns"`
	Trees    int           `json:"trees"`
}

// Encode returns the file of a forest that Train made.
func (e *Ensemble) Encode() []byte {
	header := storedHeader{Target: stored(e.Target), Positive: e.Positive, Trees: len(e.Trees)}
	for _, f := range e.Schema {
		header.Columns = append(header.Columns, stored(f))
	}
	text, _ := json.Marshal(header) // strings and integers always encode
	file := fmt.Appendf(make([]byte, 0, len(text)+12*e.Leaves()), "%s%s\n%s\n", signature, version, text)
	for i := range e.Trees {
		file = e.Trees[i].encode(file, 0)
	}
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func (t *Tree) encode(file []byte, i int32) []byte {
	n := &t.Nodes[i]
	switch {
	case n.IsLeaf() && int(n.Left) < t.Width:
		file = binary.AppendUvarint(file, uint64(t.Width-1-int(n.Left))<<kindBits+pureLeaf)
		return binary.AppendUvarint(file, uint64(t.Cover[i]))
	case n.IsLeaf():
		file = append(file, mixedLeaf)
		for _, share := range t.Values[n.Left:][:t.Width] {
			file = binary.AppendUvarint(file, uint64(math.Round(share*t.Cover[i])))
		}
		return file
	}
	file = binary.AppendUvarint(file, uint64(n.Feature)<<kindBits|uint64(missingGoesRight+bit(n.MissingLeft)))
	if n.words == 0 {
		file = binary.LittleEndian.AppendUint64(file, math.Float64bits(n.Threshold))
	} else {
		file = binary.AppendUvarint(file, uint64(n.words))
		for _, word := range t.setOf(n) {
			file = binary.AppendUvarint(file, word)
		}
	}
	return t.encode(t.encode(file, n.Left), n.Left+1)
}

var errDamaged = errors.New("this forest is cut short or damaged; make it again with educe learn TABLE --method forest -o FILE")

func readStored(data []byte) (*Ensemble, error) {
	line, rest, whole := bytes.Cut(data[len(signature):], []byte("\n"))
	if whole && len(line) < 8 && string(bytes.TrimSpace(line)) != version {
		return nil, fmt.Errorf("this forest is in format %q, and this educe reads format %s; use the educe that made it, or learn it again", line, version)
	}
	line, rest, _ = bytes.Cut(rest, []byte("\n"))
	var header storedHeader
	if len(rest) < crc32.Size || json.Unmarshal(line, &header) != nil ||
		crc32.ChecksumIEEE(data[:len(data)-crc32.Size]) != binary.LittleEndian.Uint32(data[len(data)-crc32.Size:]) {
		return nil, errDamaged
	}
	return header.decode(rest[:len(rest)-crc32.Size])
}

func (h *storedHeader) decode(trees []byte) (*Ensemble, error) {
	classes := len(h.Target.Levels)
	if classes < 2 || classes > maxClasses || h.Positive < 0 || h.Positive >= classes || CheckSize(0, classes, h.Trees) != nil || len(h.Columns) == 0 {
		return nil, errDamaged
	}
	e := &Ensemble{Trainer: Educe, Target: h.Target.field(), Positive: h.Positive, Base: make([]float64, classes), Scale: 1}
	for _, f := range h.Columns {
		if e.Schema = append(e.Schema, f.field()); !slices.Contains(table.Kinds(), f.Kind) {
			return nil, errDamaged
		}
	}
	d := &decoder{cursor: cursor{data: trees}, schema: e.Schema, counts: make([]int32, classes)}
	for range h.Trees {
		d.tree.plant(classes)
		if d.node(0, 0); d.failed {
			return nil, errDamaged
		}
		d.tree.Weight = 1 / float64(h.Trees)
		e.Trees = append(e.Trees, d.tree.clone())
	}
	return e, nil
}

type decoder struct {
	cursor
	schema table.Schema
	tree   Tree
	counts []int32
}

func (d *decoder) node(i int32, depth int) {
	t, tag := &d.tree, d.varint()
	index, kind := tag>>kindBits, tag&(1<<kindBits-1)
	switch {
	case d.failed:
	case kind == pureLeaf && index < uint64(t.Width):
		t.Nodes[i], t.Cover[i] = Node{Feature: leaf, Left: int32(t.Width - 1 - int(index))}, float64(d.varint())
	case kind == mixedLeaf:
		for k := range d.counts {
			d.counts[k] = int32(d.varint() & math.MaxInt32)
			t.Cover[i] += float64(d.counts[k])
		}
		t.vote(i, d.counts)
	case kind == pureLeaf || index >= uint64(len(d.schema)) || depth == MaxDepth:
		d.failed = true
	default:
		n := Node{Feature: int32(index), MissingLeft: kind == missingGoesLeft}
		if d.schema[index].Kind.Ordered() {
			n.Threshold = math.Float64frombits(binary.LittleEndian.Uint64(d.fixed(8)))
			d.failed = d.failed || math.IsNaN(n.Threshold)
		} else {
			words := d.varint()
			d.failed = d.failed || words == 0 || words > maxLevels/64
			n.set, n.words = int32(len(t.sets)), uint16(words)
			for ; words > 0 && !d.failed; words-- {
				t.sets = append(t.sets, d.varint())
			}
		}
		t.Nodes[i] = n
		left := t.sprout(i)
		d.node(left, depth+1)
		d.node(left+1, depth+1)
		t.Cover[i] = t.Cover[left] + t.Cover[left+1]
	}
}

// cursor reads binary data. Past the end it gives zeros, and is failed.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) varint() uint64 {
	v, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.failed = true
		return 0
	}
	c.data = c.data[n:]
	return v
}

// take returns the next n bytes, or none if there are fewer.
func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.data)) {
		c.failed, c.data = true, nil
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

// fixed is take for the few bytes of a number.
func (c *cursor) fixed(n int) []byte {
	if taken := c.take(uint64(n)); len(taken) == n {
		return taken
	}
	return make([]byte, n)
}
