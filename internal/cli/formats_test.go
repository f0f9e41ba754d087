package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/testkit"
)

// TestStoredFormats uses a saved sample of each format in docs/formats.md, and then the same file marked as version 2.
// The samples stand for files that users have, so they are never made again.
func TestStoredFormats(t *testing.T) {
	const (
		rules1, rules2 = "educe rules, format 1", "educe rules, format 2"
		// SQLite's header has the text encoding, then user_version, then 4 bytes of zero, then application_id.
		store1, store2 = "\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x00e", "\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x00e"
		examples       = "../../examples/"
	)
	probes := filepath.Dir(testkit.Write(t, "vectors.csv", "name,x\na,0\nb,1\n"))
	if err := os.WriteFile(filepath.Join(probes, "bk.pl"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	choices := testkit.Write(t, "choices.db", string(testkit.Must(os.ReadFile("../recommend/testdata/version1.choices.db"))))
	for _, c := range []struct{ sample, command, output, current, newer, refusal string }{
		{"../logic/testdata/format1.pl", "explain FILE", "reaches", rules1, rules2, "in format 2"},
		{"../decision/testdata/churn-v1.pl", "apply FILE " + examples + "churn/new.csv", ",yes,1", rules1, rules2, "in format 2"},
		{"testdata/formats/related1.pl", "test FILE " + examples + "works", "100% right", rules1, rules2, "in format 2"},
		{"testdata/formats/fill1.pl", "apply FILE " + examples + "contacts.csv", "Turing, A.", rules1, rules2, "in format 2"},
		{"testdata/formats/network1.pl", "apply FILE " + probes + " --query warm(X)", "0.5000::warm(a).", "network(1,", "network(2,", "in format 2"},
		{"../forest/testdata/version1.forest", "apply FILE ../forest/testdata/named.csv", "prediction", "educe forest 1", "educe forest 2", `in format "2"`},
		{"../recommend/testdata/version1.policy.json", "recommend evaluate " + choices + " --policy FILE", "the log has 1.", `"version": 1`, `"version": 2`, "has version 2"},
		{"../recommend/testdata/version1.choices.db", "recommend evaluate FILE", "the log has 1.", store1, store2, "has version 2"},
		{"testdata/formats/study1.yaml", "study simulate FILE --people 2", "2 simulated", "version: 1", "version: 2", "with version: 1"},
		{"../study/session/testdata/version1.db", "study export FILE", "Wrote the responses", store1, store2, "has version 2"},
	} {
		name, text := filepath.Base(c.sample), string(testkit.Must(os.ReadFile(c.sample)))
		use := func(text string) (int, string, string) {
			return run(strings.Fields(strings.Replace(c.command, "FILE", testkit.Write(t, name, text), 1))...)
		}
		if status, stdout, stderr := use(text); status != exitDone || !strings.Contains(stdout, c.output) {
			t.Errorf("%s: status %d, want %q in\n%.500s%s", name, status, c.output, stdout, stderr)
		}
		if status, _, stderr := use(strings.Replace(text, c.current, c.newer, 1)); status != exitBadInput || !strings.Contains(stderr, c.refusal) || !strings.Contains(stderr, name) {
			t.Errorf("a newer %s: status %d, want its name and %q in\n%s", name, status, c.refusal, stderr)
		}
	}
}
