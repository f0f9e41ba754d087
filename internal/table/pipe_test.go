package table

import (
	"io"
	"strings"
	"testing"
)

func TestPipeIsReadAgainOnlyWithinItsRoom(t *testing.T) {
	const text = "0123456789abcdefghij"
	for _, room := range []int{8, len(text)} {
		p := &pipe{source: strings.NewReader(text), room: room}
		if _, err := io.ReadFull(&replay{pipe: p}, make([]byte, 5)); err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(&replay{pipe: p}); string(got) != text || err != nil {
			t.Errorf("room %d: after a look at the start, read %q, %v", room, got, err)
		}
		got, err := io.ReadAll(&replay{pipe: p})
		if fits := room >= len(text); fits != (err == nil) || fits && string(got) != text {
			t.Errorf("room %d: read again %q, %v", room, got, err)
		}
	}
}
