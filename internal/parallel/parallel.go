// Package parallel spreads a loop over threads.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For calls do(worker, i) for each i below n, on at most threads goroutines, and
// returns when all calls have. worker is below threads, and no two calls that
// run at once share it, so it can pick scratch space.
func For(threads, n int, do func(worker, i int)) {
	threads = max(1, min(threads, n))
	chunk := int64(max(1, n/(32*threads)))
	var next atomic.Int64
	run := func(worker int) {
		for {
			end := next.Add(chunk)
			if end-chunk >= int64(n) {
				return
			}
			for i := int(end - chunk); i < min(int(end), n); i++ {
				do(worker, i)
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < threads; worker++ {
		wg.Go(func() { run(worker) })
	}
	run(0)
	wg.Wait()
}
