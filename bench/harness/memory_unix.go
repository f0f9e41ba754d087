//go:build unix

package harness

import (
	"os"
	"runtime"
	"syscall"
)

// megabytes returns the peak memory of a process.
func megabytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1 << 10
	}
	return peak
}
