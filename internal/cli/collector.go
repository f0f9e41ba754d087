package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the garbage that may gather between collections while the live
// heap is smaller than this. Most commands end before their first collection.
const headroom = 64 << 20

// leastHeap is the heap that Go's collector assumes at the least.
const leastHeap = 4 << 20

// tuneCollector keeps that headroom from now on, unless the user has set GOGC.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		keepHeadroom(0)
	}
}

// keepHeadroom sets the collector's pace for this live heap, and again after each collection.
func keepHeadroom(live uint64) {
	debug.SetGCPercent(int(max(100, 100*headroom/max(live, leastHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		keepHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}
