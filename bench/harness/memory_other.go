//go:build !unix

package harness

import "os"

// megabytes returns 0: only Unix reports the peak memory of a process.
func megabytes(*os.ProcessState) float64 { return 0 }
