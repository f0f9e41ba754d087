package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/educe-ilp/educe/internal/safefile"
)

// echo is the time within which two signals count as one. timeout(1) signals both a command and its group.
const echo = 200 * time.Millisecond

// patienceKey finds, in the context of a command, whether it deals with the first signal itself.
type patienceKey struct{}

// exitOnSignal makes Ctrl-C or SIGTERM end the process, with a message and with no draft of a file left behind.
func exitOnSignal(stderr io.Writer) (_ context.Context, stop func()) {
	var patient atomic.Bool
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		var first time.Time
		for range signals {
			if patient.Swap(false) {
				first = time.Now()
			} else if time.Since(first) > echo {
				safefile.Abandon()
				fmt.Fprintln(stderr, "error: interrupted")
				os.Exit(exitBadInput)
			}
		}
	}()
	return context.WithValue(context.Background(), patienceKey{}, &patient), func() {
		signal.Stop(signals)
		close(signals)
	}
}

// interruptible returns a context that Ctrl-C or SIGTERM ends. A second signal ends the process.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	ctx.Value(patienceKey{}).(*atomic.Bool).Store(true)
	return interrupted, stop
}
