// Package browser drives headless Chromium for the tests of pages. Only tests import it.
// Elements are named by CSS selectors, and each step waits for its element.
package browser

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/educe-ilp/educe/internal/testkit"
)

// patience is how long one step may take on a busy machine.
const patience = time.Minute

// Tab is a page in a browser of its own. A step that fails ends the test, and an error in the page's script fails it.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Start opens a browser until the test ends. Without Chromium it skips the test, unless CI is set.
func Start(t testing.TB) *Tab {
	t.Helper()
	testkit.Need(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.WindowSize(1000, 900), chromedp.WSURLReadTimeout(patience))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("cannot start chromium: %v", err)
	}
	watched := make(chan struct{})
	messages := chromedp.Console(ctx)
	go func() {
		defer close(watched)
		for message, err := range messages {
			if err == nil && message.IsException() {
				t.Errorf("the page's script failed: %v", message)
			}
		}
	}()
	t.Cleanup(func() { quit(); <-watched })
	return &Tab{t, ctx}
}

// Run does any action of chromedp, and returns its result.
func Run[T any](b *Tab, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](b *Tab, expression string) T {
	b.t.Helper()
	return Run(b, expression, chromedp.Evaluate[T](expression))
}

// Go loads an address.
func (b *Tab) Go(address string) {
	b.t.Helper()
	Run(b, "loading "+address, chromedp.Navigate(address))
}

// Reload loads the page again.
func (b *Tab) Reload() { b.t.Helper(); Run(b, "reloading", chromedp.Reload()) }

// Wait returns once the element is in the page.
func (b *Tab) Wait(selector string) {
	b.t.Helper()
	Run(b, "waiting for "+selector, chromedp.WaitReady(chromedp.CSS(selector)))
}

// Click clicks the element with the mouse.
func (b *Tab) Click(selector string) {
	b.t.Helper()
	Run(b, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Type types text into the element.
func (b *Tab) Type(selector, text string) {
	b.t.Helper()
	Run(b, "typing in "+selector, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Press presses keys wherever the focus is. Enter is "\r" and Tab is "\t".
func (b *Tab) Press(keys string) { b.t.Helper(); Run(b, "pressing "+keys, chromedp.KeyEvent(keys)) }

// Text returns what the element shows.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	return Run(b, "reading "+selector, chromedp.Text(chromedp.CSS(selector)))
}

// Phone gives the tab the screen of a small phone.
func (b *Tab) Phone() {
	b.t.Helper()
	Run(b, "resizing", chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile))
}

// Shoot saves the whole page as NAME.png in the folder that EDUCE_SCREENSHOTS names, if it is set.
func (b *Tab) Shoot(name string) {
	b.t.Helper()
	if folder := os.Getenv("EDUCE_SCREENSHOTS"); folder != "" {
		picture := Run(b, "taking a screenshot", chromedp.FullScreenshot(100))
		if err := os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644); err != nil {
			b.t.Fatal(err)
		}
	}
}
