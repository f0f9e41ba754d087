// Command gen writes the AVX2 and AVX-512 kernels of package kernel. It is a module of its
// own, so that educe does not depend on avo.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	for _, shape := range [][2]int{{4, 2}, {4, 1}, {1, 2}, {1, 1}} {
		product("join", shape[0], shape[1], build.YMM, build.VMOVUPS)
		product("matMul", shape[0], shape[1], build.YMM, build.VBROADCASTSS)
	}
	product("wideMatMul", 4, 2, build.ZMM, build.VBROADCASTSS)
	product("wideMatMul", 1, 2, build.ZMM, build.VBROADCASTSS)
	mulAdd()
	exp()
	saturate()
	adam()
	build.Generate()
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func copyOf(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

// product emits c += a·b for one strip of c, cols vectors wide, in tiles of
// rows rows. loadA reads an element of a: a vector, or a number to broadcast.
func product(name string, rows, cols int, vector func() reg.VecVirtual, loadA func(...operand.Op)) {
	build.TEXT(fmt.Sprintf("%s%dx%d", name, rows, cols), build.NOSPLIT,
		"func(c, a, b *float32, tiles, depth, cRow, aRow, aCol, bRow, bCol int)")
	build.Pragma("noescape")
	vectorBytes := int(vector().Size())
	c, a, tiles := param("c"), param("a"), param("tiles")
	cRow, aRow, aCol, bRow, bCol := param("cRow"), param("aRow"), param("aCol"), param("bRow"), param("bCol")
	aRow3 := build.GP64()
	build.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 2}, aRow3)

	build.Label("tile")
	sums := make([]reg.VecVirtual, rows*cols)
	row := copyOf(c)
	for i := range rows {
		for j := range cols {
			sums[i*cols+j] = vector()
			build.VMOVUPS(at(row, j*vectorBytes), sums[i*cols+j])
		}
		build.ADDQ(cRow, row)
	}
	pa, pb, depth := copyOf(a), param("b"), param("depth")
	aCells := []operand.Mem{{Base: pa}, {Base: pa, Index: aRow, Scale: 1}, {Base: pa, Index: aRow, Scale: 2}, {Base: pa, Index: aRow3, Scale: 1}}
	bCells := []operand.Mem{{Base: pb}, {Base: pb, Index: bCol, Scale: 1}}

	build.Label("step")
	right := make([]reg.VecVirtual, cols)
	for j := range right {
		right[j] = vector()
		build.VMOVUPS(bCells[j], right[j])
	}
	for i := range rows {
		left := vector()
		loadA(aCells[i], left)
		for j := range cols {
			term := vector()
			build.VMULPS(right[j], left, term)
			build.VADDPS(term, sums[i*cols+j], sums[i*cols+j])
		}
	}
	build.ADDQ(aCol, pa)
	build.ADDQ(bRow, pb)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("step"))

	for i := range rows {
		for j := range cols {
			build.VMOVUPS(sums[i*cols+j], at(c, j*vectorBytes))
		}
		build.ADDQ(cRow, c)
	}
	build.LEAQ(operand.Mem{Base: a, Index: aRow, Scale: uint8(rows)}, a)
	build.DECQ(tiles)
	build.JNZ(operand.LabelRef("tile"))
	build.VZEROUPPER()
	build.RET()
}

// binary turns an instruction into a function that gives x op y in a new register.
func binary(instruction func(...operand.Op), x, y operand.Op) reg.VecVirtual {
	out := build.YMM()
	instruction(y, x, out)
	return out
}

func add(x, y operand.Op) reg.VecVirtual { return binary(build.VADDPS, x, y) }
func sub(x, y operand.Op) reg.VecVirtual { return binary(build.VSUBPS, x, y) }
func mul(x, y operand.Op) reg.VecVirtual { return binary(build.VMULPS, x, y) }
func div(x, y operand.Op) reg.VecVirtual { return binary(build.VDIVPS, x, y) }

func sqrt(x operand.Op) reg.VecVirtual {
	out := build.YMM()
	build.VSQRTPS(x, out)
	return out
}

func load(from operand.Mem) reg.VecVirtual {
	out := build.YMM()
	build.VMOVUPS(from, out)
	return out
}

// elementwise emits a loop over n floats of each array, n a positive multiple
// of 8. body gets the current cells, and the given number of constants, broadcast.
func elementwise(name string, arrays []string, constants int, body func(cells []operand.Mem, k []reg.VecVirtual)) {
	signature := "func("
	for _, array := range arrays {
		signature += array + " *float32, "
	}
	if constants > 0 {
		signature += fmt.Sprintf("k *[%d]float32, ", constants)
	}
	build.TEXT(name, build.NOSPLIT, signature+"n int)")
	build.Pragma("noescape")
	k := make([]reg.VecVirtual, constants)
	if constants > 0 {
		base := param("k")
		for i := range k {
			k[i] = build.YMM()
			build.VBROADCASTSS(at(base, 4*i), k[i])
		}
	}
	index, n := build.GP64(), param("n")
	build.XORQ(index, index)
	cells := make([]operand.Mem, len(arrays))
	for i, array := range arrays {
		cells[i] = operand.Mem{Base: param(array), Index: index, Scale: 4}
	}
	build.Label("next")
	body(cells, k)
	build.ADDQ(operand.Imm(8), index)
	build.CMPQ(index, n)
	build.JLT(operand.LabelRef("next"))
	build.VZEROUPPER()
	build.RET()
}

func mulAdd() {
	elementwise("mulAddAVX2", []string{"sum", "a", "b"}, 0, func(cells []operand.Mem, _ []reg.VecVirtual) {
		build.VMOVUPS(add(mul(load(cells[1]), cells[2]), cells[0]), cells[0])
	})
}

func exp() {
	elementwise("expAVX2", []string{"x"}, 8, func(cells []operand.Mem, k []reg.VecVirtual) {
		x := mul(binary(build.VMAXPS, k[0], cells[0]), k[1])
		y := k[2]
		for _, coefficient := range k[3:] {
			y = add(mul(y, x), coefficient)
		}
		for range 6 {
			y = mul(y, y)
		}
		build.VMOVUPS(y, cells[0])
	})
}

func saturate() {
	elementwise("saturateAVX2", []string{"x", "slope"}, 2, func(cells []operand.Mem, k []reg.VecVirtual) {
		x := add(load(cells[0]), k[1])
		square := mul(x, x)
		base := add(mul(square, square), k[0])
		scale := div(k[0], sqrt(sqrt(base)))
		build.VMOVUPS(mul(x, scale), cells[0])
		square = mul(scale, scale)
		build.VMOVUPS(mul(mul(square, square), scale), cells[1])
	})
}

func adam() {
	elementwise("adamAVX2", []string{"weights", "gradient", "mean", "square"}, 7, func(cells []operand.Mem, k []reg.VecVirtual) {
		g := add(load(cells[1]), k[6])
		mean := add(mul(k[0], cells[2]), mul(k[1], g))
		square := add(mul(k[2], cells[3]), mul(k[3], mul(g, g)))
		build.VMOVUPS(mean, cells[2])
		build.VMOVUPS(square, cells[3])
		build.VMOVUPS(sub(load(cells[0]), div(mul(k[4], mean), add(sqrt(square), k[5]))), cells[0])
	})
}
