package educe

import (
	"context"
	"errors"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// Progress is the state of a run of Learn.
type Progress struct {
	// Done is the share of the work or time allowed that has been used, from 0 to 1.
	Done float64
	// Program is the best so far, a clause a line, or "" if there is none yet. Size counts its literals.
	Program string
	Size    int
	// Text, if not empty, says where work that has no program stands.
	Text string
}

var errMemory = errors.New("near the memory cap")

const (
	memoryInterval   = 10 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// watch reports progress and enforces the memory cap, until the function that it returns is called.
func watch(work *fit.Options, opts Options, stop func(cause error)) (end func()) {
	var best atomic.Pointer[fit.Result]
	if opts.Progress != nil {
		work.Progress = func(r fit.Result) { best.Store(&r) }
	}
	started, budget := time.Now(), work.Budget
	ended := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticker := time.NewTicker(memoryInterval)
		defer ticker.Stop()
		for shown := started; ; {
			select {
			case <-ended:
				return
			case <-ticker.C:
			}
			// The rest of the cap is room for garbage, and for a table that doubles.
			if liveHeap() > opts.Memory/3*2 {
				stop(errMemory)
			}
			if opts.Progress != nil && time.Since(shown) >= progressInterval {
				shown = time.Now()
				done := float64(budget.Used()) / fit.DefaultEffort
				if !opts.Deadline.IsZero() {
					done = float64(shown.Sub(started)) / float64(max(1, opts.Deadline.Sub(started)))
				}
				opts.Progress(progressOf(best.Load(), min(done, 1)))
			}
		}
	})
	return func() {
		close(ended)
		watcher.Wait()
	}
}

// capMemory returns a context that ends, with the cause errMemory, once live data passes limit. A limit of 0 is none.
func capMemory(ctx context.Context, limit int64) (_ context.Context, end func()) {
	if limit == 0 {
		return ctx, func() {}
	}
	ctx, stop := context.WithCancelCause(ctx)
	var check func()
	check = func() {
		if liveHeap() > limit {
			stop(errMemory)
		} else if ctx.Err() == nil {
			time.AfterFunc(memoryInterval, check)
		}
	}
	time.AfterFunc(memoryInterval, check)
	return ctx, func() { stop(nil) }
}

func progressOf(best *fit.Result, done float64) Progress {
	p := Progress{Done: done}
	if best != nil {
		p.Size = best.Program.Size()
		for _, c := range best.Program.Clauses {
			p.Program += c.String() + "\n"
		}
	}
	return p
}

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
