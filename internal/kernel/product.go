// Package kernel holds the numeric inner loops: matrix products and a few
// elementwise functions. Each has AVX2 assembly (the matrix product AVX-512 too), chosen at run
// time, and a plain Go twin. None fuses a multiplication with an addition, and all add in the
// same order, so their results are equal to the last bit.
package kernel

//go:generate go run -C gen . -out ../avx_amd64.s -stubs ../avx_amd64.go -pkg kernel

import (
	"unsafe"

	"github.com/educe-ilp/educe/internal/parallel"
)

// Width is the number of floats in a vector register.
const Width = 8

// Lanes holds one number from each of Width independent computations.
type Lanes [Width]float32

// Floats returns the same memory as a flat slice.
func Floats(x []Lanes) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*Width)
}

// Matrix is a view of a slice as rows and columns.
type Matrix[T float32 | Lanes] struct {
	data             []T
	rows, cols       int
	rowStep, colStep int
}

// Shape views the start of data as a matrix, row after row.
func Shape[T float32 | Lanes](data []T, rows, cols int) Matrix[T] {
	return Matrix[T]{data[:rows*cols], rows, cols, cols, 1}
}

// T returns the transpose, which shares m's memory.
func (m Matrix[T]) T() Matrix[T] { return Matrix[T]{m.data, m.cols, m.rows, m.colStep, m.rowStep} }

func (m *Matrix[T]) at(i, j int) *T { return &m.data[i*m.rowStep+j*m.colStep] }

// Block returns the rows by cols part of m that starts at row i and column j.
func (m Matrix[T]) Block(i, j, rows, cols int) Matrix[T] {
	return Matrix[T]{m.data[i*m.rowStep+j*m.colStep:], rows, cols, m.rowStep, m.colStep}
}

// packed returns m, copied if need be so that each row is contiguous.
func (m Matrix[T]) packed() Matrix[T] {
	if m.colStep == 1 {
		return m
	}
	out := Shape(make([]T, m.rows*m.cols), m.rows, m.cols)
	for i := range m.rows {
		for j := range m.cols {
			*out.at(i, j) = *m.at(i, j)
		}
	}
	return out
}

// conform panics unless c can take a·b, and reports whether there is anything to add.
func conform[T float32 | Lanes](c, a, b *Matrix[T]) bool {
	if c.rows != a.rows || c.cols != b.cols || a.cols != b.rows || c.colStep != 1 {
		panic("kernel: matrices do not conform")
	}
	return c.rows > 0 && c.cols > 0 && a.cols > 0
}

// Join adds a·b to c in each lane. With relations for a and b, that sums
// a(X,Z) b(Z,Y) over Z: the soft join. c must not be a transpose.
func Join(c, a, b Matrix[Lanes]) {
	if conform(&c, &a, &b) {
		join(&c, &a, &b)
	}
}

func joinGo(c, a, b *Matrix[Lanes]) {
	for i := range c.rows {
		for k := range a.cols {
			left := a.at(i, k)
			for j := range c.cols {
				sum, right := c.at(i, j), b.at(k, j)
				for lane := range sum {
					sum[lane] += float32(left[lane] * right[lane])
				}
			}
		}
	}
}

// Blocks of a product are sized so that a strip of b stays in the first-level cache.
const (
	blockRows  = 64
	blockDepth = 128
	// threadWork is the fewest multiplications that pay for starting a thread.
	threadWork = 1 << 21
)

// MatMul adds a·b to c, on at most threads threads. c must not be a transpose.
func MatMul(c, a, b Matrix[float32], threads int) {
	if !conform(&c, &a, &b) {
		return
	}
	b = b.packed()
	threads = min(threads, c.rows*c.cols*a.cols/threadWork)
	parallel.For(threads, (c.rows+blockRows-1)/blockRows, func(_, block int) {
		i := block * blockRows
		rows := min(blockRows, c.rows-i)
		for k := 0; k < a.cols; k += blockDepth {
			depth := min(blockDepth, a.cols-k)
			matMul(c.Block(i, 0, rows, c.cols), a.Block(i, k, rows, depth), b.Block(k, 0, depth, c.cols))
		}
	})
}

func matMulGo(c, a, b Matrix[float32]) {
	for i := range c.rows {
		sums := c.data[i*c.rowStep:][:c.cols]
		for k := range a.cols {
			left := *a.at(i, k)
			for j, right := range b.data[k*b.rowStep:][:len(sums)] {
				sums[j] += float32(left * right)
			}
		}
	}
}
