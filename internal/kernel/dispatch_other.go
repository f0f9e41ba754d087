//go:build !amd64 || purego

package kernel

func join(c, a, b *Matrix[Lanes])    { joinGo(c, a, b) }
func matMul(c, a, b Matrix[float32]) { matMulGo(c, a, b) }

func mulAddVectors(_, _, _ []float32) int                 { return 0 }
func expVectors([]float32, *[8]float32) int               { return 0 }
func saturateVectors(_, _ []float32, _ *[2]float32) int   { return 0 }
func adamVectors(_, _, _, _ []float32, _ *[7]float32) int { return 0 }
