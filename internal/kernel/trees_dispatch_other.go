//go:build !amd64 || purego

package kernel

// Vectorised reports whether Descend and Ascend run in assembly.
func Vectorised() bool { return false }

func atMostVectors(*Mask, []float64, float64) int                     { return 0 }
func descendVectors(_, _ []float64, _ int, _ []Choice, _ *Split) bool { return false }
func ascendVectors(_, _, _, _ []float64, _ []Fork, _ *Split) bool     { return false }
