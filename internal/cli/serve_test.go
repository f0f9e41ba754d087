package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/recommend"
)

const churnTable = "../../examples/churn/churn.csv"

// startServe runs a serving command in a process of its own until kill is called, and returns the link that it prints.
func startServe(t *testing.T, args ...string) (link string, kill func()) {
	cmd := exec.Command("educe", append(args, "--json")...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	kill = func() { cmd.Process.Kill(); cmd.Wait() }
	t.Cleanup(kill)
	var started struct{ URL string }
	if err := json.NewDecoder(stdout).Decode(&started); err != nil {
		t.Fatal(err)
	}
	return started.URL, kill
}

// postPage sends JSON, with headers given as names and values, and returns the status.
func postPage(t *testing.T, address, body string, reply any, headers ...string) int {
	request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(body))
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	json.NewDecoder(response.Body).Decode(reply)
	return response.StatusCode
}

func churnModel(t *testing.T) string {
	model := filepath.Join(t.TempDir(), "churn.pl")
	if status, _, stderr := run("learn", churnTable, "--target", "churned", "-o", model); status != exitDone {
		t.Fatal(stderr)
	}
	return model
}

func TestChoicesSurviveAKillAndReachTheOtherCommands(t *testing.T) {
	model := churnModel(t)
	const choices = 240
	for row := 1; row <= choices; {
		link, kill := startServe(t, "serve", model, churnTable)
		if !strings.HasPrefix(link, "http://127.0.0.1:") {
			t.Fatalf("the link is %s", link)
		}
		for end := row + choices/3; row < end; row++ {
			var offer struct {
				Offer int
				Slate []struct{ Form string }
			}
			postPage(t, link+"offer", fmt.Sprintf(`{"row": %d}`, row), &offer)
			place := slices.Index(offer.Slate, struct{ Form string }{"contrast"})
			if status := postPage(t, link+"choice", fmt.Sprintf(`{"offer": %d, "place": %d}`, offer.Offer, place), nil); status != http.StatusOK {
				t.Fatalf("row %d: status %d", row, status)
			}
		}
		kill()
	}
	// The log covers the policy that made it, so that one can be judged.
	served := model + ".json"
	if err := os.WriteFile(served, []byte(recommend.Default().String()), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		fmt.Sprintf(`"choices": %d`, choices): {"recommend", "train", model + ".choices.db"},
		`"doubly_robust"`:                     {"recommend", "evaluate", model + ".choices.db", "--policy", served},
		`"as": "contrast"`:                    {"explain", model, churnTable, "--row", "1"},
		`"as": "proof"`:                       {"explain", model, churnTable, "--row", "1", "--person", "another"},
	} {
		if _, stdout, stderr := run(append(args, "--json")...); !strings.Contains(stdout, want) {
			t.Errorf("%v does not give %s:\n%s%s", args, want, stdout, stderr)
		}
	}
}

func TestServeGuardsItsPage(t *testing.T) {
	model := churnModel(t)
	link, _ := startServe(t, "serve", model, churnTable)
	if status := postPage(t, link+"rows", "{}", nil, "Sec-Fetch-Site", "cross-site"); status != http.StatusForbidden {
		t.Errorf("a cross-site request gives status %d", status)
	}
	link, _ = startServe(t, "serve", model, churnTable, "--token", "open sesame")
	base, _ := strings.CutSuffix(link, "?token=open+sesame")
	for token, want := range map[string]int{"": http.StatusUnauthorized, "open": http.StatusUnauthorized, "open sesame": http.StatusOK} {
		if status := postPage(t, base+"rows", "{}", nil, "Authorization", "Bearer "+token); status != want {
			t.Errorf("the token %q gives status %d", token, status)
		}
	}
	// Behind a proxy the page is within others' reach, so it needs a token unasked.
	if link, _ = startServe(t, "serve", model, churnTable, "--base-url", "http://localhost/page"); !strings.Contains(link, "/page/?token=") {
		t.Errorf("the link is %s", link)
	}
}
