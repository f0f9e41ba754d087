//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// A strip adds a product to one or two vectors in each row of c, for tiles
// groups of rows. Its steps are in bytes.
type strip func(c, a, b *float32, tiles, depth, cRow, aRow, aCol, bRow, bCol int)

const tileRows = 4

// Strips are indexed by their width less one, then by whether a tile is a single row.
var (
	joinStrips   = [2][2]strip{{join4x1, join1x1}, {join4x2, join1x2}}
	matMulStrips = [2][2]strip{{matMul4x1, matMul1x1}, {matMul4x2, matMul1x2}}
	wideStrips   = [2]strip{wideMatMul4x2, wideMatMul1x2}
)

func join(c, a, b *Matrix[Lanes]) {
	if !cpu.X86.HasAVX2 {
		joinGo(c, a, b)
		return
	}
	const size = 4 * Width
	whole := c.rows &^ (tileRows - 1)
	for j := 0; j < c.cols; j += 2 {
		strips := &joinStrips[min(1, c.cols-j-1)]
		for single, part := range [2]struct{ row, tiles int }{{0, whole / tileRows}, {whole, c.rows - whole}} {
			if part.tiles > 0 {
				strips[single](&c.at(part.row, j)[0], &a.at(part.row, 0)[0], &b.at(0, j)[0], part.tiles, a.cols,
					size*c.rowStep, size*a.rowStep, size*a.colStep, size*b.rowStep, size*b.colStep)
			}
		}
	}
}

func matMul(c, a, b Matrix[float32]) {
	const size = 4
	cols, whole := vectorPart(c.cols), c.rows&^(tileRows-1)
	for j, width := 0, 0; j < cols; j += 2 * width {
		strips := &matMulStrips[min(1, (cols-j)/Width-1)]
		if width = Width; cpu.X86.HasAVX512F && cols-j >= 4*Width {
			strips, width = &wideStrips, 2*Width
		}
		for single, part := range [2]struct{ row, tiles int }{{0, whole / tileRows}, {whole, c.rows - whole}} {
			if part.tiles > 0 {
				strips[single](c.at(part.row, j), a.at(part.row, 0), b.at(0, j), part.tiles, a.cols,
					size*c.rowStep, size*a.rowStep, size*a.colStep, size*b.rowStep, size*width)
			}
		}
	}
	if cols+1 == c.cols {
		matMulColumn(c.Block(0, cols, c.rows, 1), a, b.Block(0, cols, b.rows, 1))
	} else if cols < c.cols {
		matMulGo(c.Block(0, cols, c.rows, c.cols-cols), a, b.Block(0, cols, b.rows, c.cols-cols))
	}
}

// matMulColumn is matMulGo for a single column, such as a network's one output. It keeps the sums of four rows in registers.
func matMulColumn(c, a, b Matrix[float32]) {
	for i := 0; i < c.rows; i += tileRows {
		// Past the last row, the same sum is just made again.
		i1, i2, i3 := min(i+1, c.rows-1), min(i+2, c.rows-1), min(i+3, c.rows-1)
		s0, s1, s2, s3 := *c.at(i, 0), *c.at(i1, 0), *c.at(i2, 0), *c.at(i3, 0)
		a0, a1, a2, a3 := a.data[i*a.rowStep:], a.data[i1*a.rowStep:], a.data[i2*a.rowStep:], a.data[i3*a.rowStep:]
		for k := range a.cols {
			at, right := k*a.colStep, b.data[k*b.rowStep]
			s0, s1, s2, s3 = s0+float32(a0[at]*right), s1+float32(a1[at]*right), s2+float32(a2[at]*right), s3+float32(a3[at]*right)
		}
		*c.at(i, 0), *c.at(i1, 0), *c.at(i2, 0), *c.at(i3, 0) = s0, s1, s2, s3
	}
}

// vectorPart returns how many of n floats the assembly can take.
func vectorPart(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n &^ (Width - 1)
}

// Each function below does the leading whole vectors, and returns how many floats that was.

func mulAddVectors(sum, a, b []float32) int {
	n := vectorPart(len(sum))
	if n > 0 {
		mulAddAVX2(&sum[0], &a[0], &b[0], n)
	}
	return n
}

func expVectors(x []float32, k *[8]float32) int {
	n := vectorPart(len(x))
	if n > 0 {
		expAVX2(&x[0], k, n)
	}
	return n
}

func saturateVectors(x, slope []float32, k *[2]float32) int {
	n := vectorPart(len(x))
	if n > 0 {
		saturateAVX2(&x[0], &slope[0], k, n)
	}
	return n
}

func adamVectors(weights, gradient, mean, square []float32, k *[7]float32) int {
	n := vectorPart(len(weights))
	if n > 0 {
		adamAVX2(&weights[0], &gradient[0], &mean[0], &square[0], k, n)
	}
	return n
}
