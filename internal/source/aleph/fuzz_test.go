package aleph

import (
	"context"
	"testing"
	"time"

	"github.com/educe-ilp/educe/internal/testkit"
)

// FuzzRead checks that modes and settings of any shape give a task or an error.
func FuzzRead(f *testing.F) {
	const examples = ":- begin_in_pos. p(a, [1]). :- end_in_pos. :- begin_in_neg. p(b, []). :- end_in_neg.\n"
	f.Add(":- modeh(1, p(+t, -list)). :- modeb(*, q(+t, #u)). :- determination(p/2, q/2). :- set(clauselength, 4). q(a, b).\n" + examples)
	f.Add(":- mode(*, p(+t, [+x|-list])). :- modeb(1, not(q(+t))). :- set(noise, 2). :- set(i, 3). :- begin_bg. q(a). :- end_bg.\n" + examples)
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if read, err := Read(ctx, Files{Background: testkit.Write(t, "task.pl", text)}); err == nil && read.Background == nil {
			t.Error("no error and no background")
		}
	})
}
