package main

import "testing"

func TestLastProgramIgnoresABlockCutShort(t *testing.T) {
	const log = `0.1s Searching programs of size: 2
0.2s ********************
0.2s New best hypothesis:
0.2s tp:1 fn:1 tn:2 fp:0 size:4
0.2s f(V0):- a(V0).
0.2s f(V0):- b(V0).
0.2s ********************
0.3s ********************
0.3s New best hypothesis:
0.3s f(V0):- c(V0).
`
	if got, want := lastProgram(log), "f(V0):- a(V0).\nf(V0):- b(V0).\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBetterFollowsTheCost(t *testing.T) {
	short := result{size: 3, train: counts{tp: 10, tn: 9, fp: 1}}
	exact := result{size: 9, train: counts{tp: 10, tn: 10}}
	for _, c := range []struct {
		row
		want string
	}{
		{row{task{}, short, exact}, "peer"},
		{row{task{noisy: true}, short, exact}, "educe"},
		{row{task{}, exact, result{}}, "educe"},
		{row{task{}, exact, exact}, "same"},
	} {
		if got := c.better(); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.row, got, c.want)
		}
	}
}
