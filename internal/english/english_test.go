package english

import "testing"

func TestPercentNeverRoundsUpToAll(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.125: "12.5%", 0.99999: "99.9%", 1: "100%"} {
		if got := Percent(share); got != want {
			t.Errorf("Percent(%v) = %s, want %s", share, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "rule"), "0 rules"},
		{Count(1, "rule"), "1 rule"},
		{Series(nil, "and"), ""},
		{Series([]string{"a"}, "and"), "a"},
		{Series([]string{"a", "b", "c"}, "or"), "a, b or c"},
		{Shorten("été", 3), "été"},
		{Shorten("étés", 3), "ét…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
