package prove

// Values are found by open addressing in a table of 32-bit slots, at most half
// full. A slot's low bits, as many as index the table, hold the Value, and the
// rest hold bits of its hash, so that a probe rarely looks at another entry.
// Loading is bound by cache misses and page faults, hence the small slots, and
// the text of short atoms within their entries.

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"
)

const (
	shortText      = 8 // bytes that fit in an entry
	hashMultiplier = 0x9e3779b97f4a7c15
)

// growth returns by what factor a full array grows. It is bounded, in case the foresight is wrong.
func growth(foresight int) int { return min(max(2, foresight), 16) }

// arena is an append-only array that is read without a lock.
type arena[T any] struct {
	data atomic.Pointer[[]T]
	used int
}

func (a *arena[T]) all() []T { return *a.data.Load() }

// extend adds n zero items and returns the offset of the first.
func (a *arena[T]) extend(n, foresight int) int {
	at := a.used
	a.used += n
	if old := a.data.Load(); old == nil || a.used > len(*old) {
		grown := make([]T, max(256, a.used*growth(foresight)))
		if old != nil {
			copy(grown, (*old)[:at])
		}
		a.data.Store(&grown)
	}
	return at
}

func hashRow(seed uint64, row []Value) uint32 {
	h := seed * hashMultiplier
	for _, v := range row {
		h = (h ^ h>>29 + uint64(v)) * hashMultiplier
	}
	return uint32(h >> 32)
}

func hashShort(e entry) uint32 {
	hi, lo := bits.Mul64(e.bits^uint64(e.kind)<<56, hashMultiplier)
	return uint32((hi ^ lo) * hashMultiplier >> 32)
}

func (vs *Values) hashText(text string) uint32 { return uint32(maphash.String(vs.seed, text)) }

func (vs *Values) hash(v Value) uint32 {
	switch e := vs.entry(v); {
	case e.kind == CompoundKind:
		name, args := vs.Split(v)
		return hashRow(uint64(name), args)
	case e.size > shortText:
		return vs.hashText(vs.Text(v))
	default:
		return hashShort(e)
	}
}

// probe walks the slots that may hold a hash. The hash's high bits choose the
// first, and its low bits are the tag.
type probe struct {
	slots   []uint32
	at, tag uint32
}

func probeFor(slots []uint32, hash uint32) probe {
	width := uint(bits.TrailingZeros(uint(len(slots)))) & 31
	return probe{slots, hash >> ((32 - width) & 31), hash << width}
}

// next returns the next Value with the tag, or Unbound at an empty slot, where it stays.
func (p *probe) next() Value {
	for mask := uint32(len(p.slots) - 1); ; {
		slot := atomic.LoadUint32(&p.slots[p.at])
		if slot == 0 {
			return Unbound
		}
		if p.at = (p.at + 1) & mask; slot&^mask == p.tag {
			return Value(slot & mask)
		}
	}
}

// admit reports whether a new term may go where p ended, and then holds the
// lock for add. If not, another goroutine has been there, and the search must be repeated.
func (vs *Values) admit(p *probe) bool {
	if vs.foresight > 0 {
		return true
	}
	vs.mu.Lock()
	if len(*vs.slots.Load()) == len(p.slots) && p.slots[p.at] == 0 {
		return true
	}
	vs.mu.Unlock()
	return false
}

// add stores an admitted entry.
func (vs *Values) add(p *probe, e entry) Value {
	v := Value(vs.entries.extend(1, vs.foresight))
	vs.entries.all()[v] = e
	if vs.foresight > 0 {
		p.slots[p.at] = p.tag | uint32(v)
	} else {
		atomic.StoreUint32(&p.slots[p.at], p.tag|uint32(v))
		defer vs.mu.Unlock()
	}
	if 2*int(v) >= len(p.slots) {
		vs.rehash(len(p.slots) << bits.Len(uint(growth(cmp.Or(vs.foresight, 4))-1)))
	}
	return v
}

func (vs *Values) rehash(size int) {
	slots := make([]uint32, size)
	clear(slots) // a fresh page that is read before it is written faults twice
	for v := Value(1); int(v) < vs.entries.used; v++ {
		p := probeFor(slots, vs.hash(v))
		for p.next() != Unbound {
		}
		slots[p.at] = p.tag | uint32(v)
	}
	vs.slots.Store(&slots)
}

// internShort interns a term that its entry holds whole.
func (vs *Values) internShort(e entry) Value {
	for hash := hashShort(e); ; {
		p := probeFor(*vs.slots.Load(), hash)
		for v := p.next(); v != Unbound; v = p.next() {
			if old := &vs.entries.all()[v]; old.bits == e.bits && old.kind == e.kind && old.size == e.size {
				return v
			}
		}
		if vs.admit(&p) {
			return vs.add(&p, e)
		}
	}
}

func (vs *Values) internText(kind Kind, text string) Value {
	e := entry{kind: kind, size: uint32(len(text))}
	if len(text) <= shortText {
		var packed uint64
		copy((*[shortText]byte)(unsafe.Pointer(&packed))[:], text)
		e.bits = packed
		return vs.internShort(e)
	}
	for hash := vs.hashText(text); ; {
		p := probeFor(*vs.slots.Load(), hash)
		for v := p.next(); v != Unbound; v = p.next() {
			if vs.Kind(v) == kind && vs.Text(v) == text {
				return v
			}
		}
		if vs.admit(&p) {
			e.bits = uint64(vs.text.extend(len(text), vs.foresight))
			copy(vs.text.all()[e.bits:], text)
			return vs.add(&p, e)
		}
	}
}

func (vs *Values) internCompound(name Value, args []Value) Value {
	for hash := hashRow(uint64(name), args); ; {
		p := probeFor(*vs.slots.Load(), hash)
		for v := p.next(); v != Unbound; v = p.next() {
			if oldName, oldArgs := vs.Split(v); oldName == name && slices.Equal(oldArgs, args) {
				return v
			}
		}
		if vs.admit(&p) {
			e := entry{CompoundKind, false, uint32(len(args)), uint64(vs.args.extend(1+len(args), vs.foresight))}
			stored, entries := vs.args.all()[e.bits:], vs.entries.all()
			stored[0] = name
			for i, arg := range args {
				stored[1+i], e.hasVars = arg, e.hasVars || entries[arg].hasVars
			}
			return vs.add(&p, e)
		}
	}
}
