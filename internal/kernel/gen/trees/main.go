// Command trees writes the AVX2 and AVX-512 twins of the loops in kernel's trees.go.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	choiceBytes = 32
	maskBytes   = 32
	// vectors is how many registers of rows a loop takes at a time.
	vectors = 2
)

// target is an instruction set, and the float64s in its registers.
type target struct {
	name  string
	lanes int
}

func main() {
	build.ConstraintExpr("!purego")
	for _, t := range []target{{"AVX2", 4}, {"AVX512", 8}} {
		t.atMost()
		t.descend()
		t.ascend()
	}
	build.Generate()
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func (t target) wide() bool { return t.lanes == 8 }

func (t target) vector() reg.VecVirtual {
	if t.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

// op gives the result of an instruction in a new register.
func (t target) op(instruction func(...operand.Op), operands ...operand.Op) reg.VecVirtual {
	out := t.vector()
	instruction(append(operands, out)...)
	return out
}

// cell addresses vector v of an array, from a number of floats on.
func (t target) cell(array, floats reg.Register, v int) operand.Mem {
	return operand.Mem{Base: array, Index: floats, Scale: 8, Disp: 8 * t.lanes * v}
}

func (t target) begin(name, signature string) {
	build.TEXT(name+t.name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// overRows emits a loop over the rows, and the return. body gets the first row, and the place of its bit.
func (t target) overRows(masks reg.Register, body func(row, rows reg.Register, bits operand.Mem)) {
	row, rows := build.GP64(), param("rows")
	build.XORQ(row, row)
	build.Label("rows")
	body(row, rows, operand.Mem{Base: masks})
	build.ADDQ(operand.Imm(uint64(vectors*t.lanes/8)), masks)
	build.ADDQ(operand.Imm(uint64(vectors*t.lanes)), row)
	build.CMPQ(row, rows)
	build.JLT(operand.LabelRef("rows"))
	build.VZEROUPPER()
	build.RET()
}

// overPoints emits a loop over the runs of the arrays. body gets the place in them, and that of the constants.
func overPoints(row, rows reg.Register, constantBytes uint32, body func(at reg.Register, constants operand.Mem)) {
	at, by, points := build.GP64(), param("by"), param("points")
	build.MOVQ(row, at)
	build.Label("points")
	body(at, operand.Mem{Base: by})
	build.ADDQ(rows, at)
	build.ADDQ(operand.U32(constantBytes), by)
	build.DECQ(points)
	build.JNZ(operand.LabelRef("points"))
}

func (t target) atMost() {
	const greaterOrEqual = operand.U8(0x1d) // ordered and quiet
	t.begin("atMost", "func(mask *uint64, x *float64, threshold float64, rows int)")
	x, threshold := param("x"), t.op(build.VBROADCASTSD, build.Load(build.Param("threshold"), build.XMM()))
	t.overRows(param("mask"), func(row, _ reg.Register, bits operand.Mem) {
		if t.wide() {
			for v := range vectors {
				k := build.K()
				build.VCMPPD(greaterOrEqual, t.cell(x, row, v), threshold, k)
				build.KMOVB(k, bits.Offset(v))
			}
			return
		}
		low, high := build.GP32(), build.GP32()
		build.VMOVMSKPD(t.op(build.VCMPPD, greaterOrEqual, t.cell(x, row, 0), threshold), low)
		build.VMOVMSKPD(t.op(build.VCMPPD, greaterOrEqual, t.cell(x, row, 1), threshold), high)
		build.SHLL(operand.U8(4), high)
		build.ORL(high, low)
		build.MOVB(low.As8(), bits)
	})
}

// states emits what is needed before a loop, and returns what emits, for each vector of
// rows, the indexes with which choose picks their constants.
func (t target) states() func(bits operand.Mem) [vectors]reg.VecVirtual {
	if t.wide() {
		n := build.GP64()
		build.MOVQ(operand.U32(1), n)
		one := t.op(build.VPBROADCASTQ, n)
		two := t.op(build.VPADDQ, one, one)
		return func(bits operand.Mem) (indexes [vectors]reg.VecVirtual) {
			for v := range indexes {
				hot, left := build.K(), build.K()
				build.KMOVB(bits.Offset(v), hot)
				build.KMOVB(bits.Offset(maskBytes+v), left)
				indexes[v] = t.vector()
				build.VMOVDQA64_Z(t.op(build.VPBLENDMQ, two, one, left), hot, indexes[v])
			}
			return indexes
		}
	}
	// AVX2 permutes only halves of a float64, so state s becomes the pair 2s, 2s+1.
	shifts := [vectors]reg.VecVirtual{t.halves(0x0303020201010000), t.halves(0x0707060605050404)}
	and := func(o ...operand.Op) { build.VPAND(o[0], o[1], o[2]) }
	ones, odd := t.halves(0x0101010101010101), t.halves(0x0100010001000100)
	return func(bits operand.Mem) (indexes [vectors]reg.VecVirtual) {
		for v := range indexes {
			hot := t.op(and, ones, t.op(build.VPSRLVD, shifts[v], t.op(build.VPBROADCASTB, bits)))
			left := t.op(and, hot, t.op(build.VPSRLVD, shifts[v], t.op(build.VPBROADCASTB, bits.Offset(maskBytes))))
			state := t.op(build.VPADDD, hot, left)
			indexes[v] = t.op(build.VPADDD, odd, t.op(build.VPADDD, state, state))
		}
		return indexes
	}
}

// halves widens eight bytes to the halves of an AVX2 register's float64s.
func (t target) halves(bytes uint64) reg.VecVirtual {
	n, x := build.GP64(), build.XMM()
	build.MOVQ(operand.U64(bytes), n)
	build.VMOVQ(n, x)
	return t.op(build.VPMOVZXBD, x)
}

// choice loads a Choice, and returns what emits x times each row's constant.
func (t target) choice(from operand.Mem) func(x, index reg.VecVirtual) reg.VecVirtual {
	constants := t.vector()
	build.VMOVUPD(from, constants.AsY())
	return func(x, index reg.VecVirtual) reg.VecVirtual {
		permute := build.VPERMPS
		if t.wide() {
			permute = build.VPERMPD
		}
		return t.op(build.VMULPD, t.op(permute, constants, index), x)
	}
}

func (t target) descend() {
	t.begin("descend", "func(child, parent *float64, by *float64, s *uint64, rows, points int)")
	child, parent, states := param("child"), param("parent"), t.states()
	t.overRows(param("s"), func(row, rows reg.Register, bits operand.Mem) {
		indexes := states(bits)
		overPoints(row, rows, choiceBytes, func(at reg.Register, constants operand.Mem) {
			times := t.choice(constants)
			for v, index := range indexes {
				build.VMOVUPD(times(t.op(build.VMOVUPD, t.cell(parent, at, v)), index), t.cell(child, at, v))
			}
		})
	})
}

func (t target) ascend() {
	t.begin("ascend", "func(sum, left, right, credit *float64, by *float64, s *uint64, rows, points int)")
	sum, left, right, credit, states := param("sum"), param("left"), param("right"), param("credit"), t.states()
	t.overRows(param("s"), func(row, rows reg.Register, bits operand.Mem) {
		indexes := states(bits)
		var totals [vectors]reg.VecVirtual
		for v := range totals {
			totals[v] = t.op(build.VMOVUPD, t.cell(credit, row, v))
		}
		overPoints(row, rows, 4*choiceBytes, func(at reg.Register, constants operand.Mem) {
			var times [4]func(x, index reg.VecVirtual) reg.VecVirtual
			for i := range times {
				times[i] = t.choice(constants.Offset(i * choiceBytes))
			}
			for v, index := range indexes {
				l, r := t.op(build.VMOVUPD, t.cell(left, at, v)), t.op(build.VMOVUPD, t.cell(right, at, v))
				build.VMOVUPD(t.op(build.VADDPD, times[0](l, index), times[1](r, index)), t.cell(sum, at, v))
				build.VADDPD(t.op(build.VADDPD, times[2](l, index), times[3](r, index)), totals[v], totals[v])
			}
		})
		for v, total := range totals {
			build.VMOVUPD(total, t.cell(credit, row, v))
		}
	})
}
