package studypage_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/educe-ilp/educe/internal/study/session"
	"github.com/educe-ilp/educe/internal/testkit"
	"github.com/educe-ilp/educe/internal/web"
	"github.com/educe-ilp/educe/internal/web/browser"
	"github.com/educe-ilp/educe/internal/web/studypage"
)

func get(c *http.Client, address string) (int, string) {
	response := testkit.Must(c.Get(address))
	defer response.Body.Close()
	return response.StatusCode, string(testkit.Must(io.ReadAll(response.Body)))
}

func TestABrowserIsToldOnlyWhatItShows(t *testing.T) {
	s := serve(t, shipped("merge-sort"), web.Options{})
	explained := 0
	for number := range 4 {
		newClient(s.URL, number).must("enrol", fields{})
	}
	for number := range 4 {
		c, sawOne := newClient(s.URL, number), false
		for screen, text, err := c.post("screen", fields{}); screen.Kind != session.Debrief; screen, text, err = c.post("answer", anyAnswer(screen, 0)) {
			if err != nil {
				t.Fatal(err)
			}
			for _, secret := range []string{`"weights"`, `"key"`, `"traps"`, `"attention"`, "merger", "machine-aided", `"right":`} {
				if strings.Contains(text, secret) && (screen.Kind != session.Feedback || secret != `"right":`) {
					t.Fatalf("%s is in %s", secret, text)
				}
			}
			sawOne = sawOne || screen.Explanation != ""
		}
		if sawOne {
			explained++
		}
	}
	if explained != 2 {
		t.Errorf("%d of four arms saw explanations", explained)
	}
}

func TestSessionsAreApartAndLimited(t *testing.T) {
	s := serve(t, smallStudy(), web.Options{})
	one, other := newClient(s.URL, 1), newClient(s.URL, 2)
	first := one.must("enrol", fields{"prolific": fields{"pid": "prolific-one"}})
	for _, action := range []string{"screen", "answer", "withdraw"} {
		if screen := other.must(action, anyAnswer(first, 0)); screen.Item != nil || screen.Steps != 0 {
			t.Errorf("%s gave a stranger %+v", action, screen)
		}
	}
	if screen := one.must("skip", fields{}); screen.Step != 0 {
		t.Errorf("the session moved to step %d", screen.Step)
	}
	for action, c := range map[string]struct {
		body fields
		want string
	}{
		"preview": {fields{"arm": s.run.Design.Arms[0].Name}, "status 401"},
		"answer":  {fields{"answer": strings.Repeat("x", web.MaxBody)}, "status 413"},
		"weigh":   {fields{"left": "A", "right": "B"}, "status 400"},
	} {
		if _, _, err := one.post(action, c.body); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", action, err, c.want)
		}
	}
	for _, answer := range []fields{{"answer": "two"}, {"step": 1}, {"step": 2, "answer": "two"}, {"step": 3, "answer": "=1+1"}} {
		one.must("answer", answer)
	}
	if status, _ := get(http.DefaultClient, s.URL+"responses.csv"); status != http.StatusUnauthorized {
		t.Errorf("the responses without a token: status %d", status)
	}
	if _, text := get(&http.Client{Jar: testkit.Must(cookiejar.New(nil))}, s.URL+"responses.csv?token="+s.Token); !strings.Contains(text, ",'=1+1,") || strings.Contains(text, "prolific") {
		t.Errorf("the responses are\n%s", text)
	}

	var err error
	for tries := 0; err == nil && tries < 5000; tries++ {
		_, _, err = one.post("screen", fields{})
	}
	if err == nil || !strings.Contains(err.Error(), "status 429") {
		t.Errorf("a flood of requests gave %v", err)
	}
	other.must("enrol", fields{})
}

func TestHTTPS(t *testing.T) {
	// The test server's certificate is for 127.0.0.1, and its client trusts it.
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	pair, file := donor.TLS.Certificates[0], filepath.Join(t.TempDir(), "both.pem")
	os.WriteFile(file, slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))})), 0o600)
	s := serve(t, smallStudy(), web.Options{CertFile: file, KeyFile: file})
	c := newClient(s.URL, 1)
	c.Client = donor.Client()
	if screen := c.must("answer", anyAnswer(c.must("enrol", fields{}), 0)); !strings.HasPrefix(s.URL, "https://") || screen.Kind != session.Feedback {
		t.Errorf("%s gave %+v", s.URL, screen)
	}
}

func TestBehindAProxy(t *testing.T) {
	tab := browser.Start(t)
	for _, stripped := range []string{"", "/lab/study"} {
		var inner *url.URL
		proxy := httptest.NewUnstartedServer(http.StripPrefix(stripped, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }}))
		s := serve(t, smallStudy(), web.Options{BaseURL: "http://" + proxy.Listener.Addr().String() + "/lab/study"})
		inner = &url.URL{Scheme: "http", Host: s.Addr()}
		proxy.Start()
		t.Cleanup(proxy.Close)
		tab.Go(s.URL)
		tab.Click("#agree")
		tab.Wait("main[data-kind=question]")
		tab.Go(s.URL + "researcher?token=" + s.Token)
		if got := tab.Text("#enrolled"); got != "1" {
			t.Errorf("%s enrolled", got)
		}
	}
}

const storeVariable = "EDUCE_TEST_STORE"

// TestMain is also the server that gets killed.
func TestMain(m *testing.M) {
	if path := os.Getenv(storeVariable); path != "" {
		server := testkit.Must(web.Listen(web.Options{}))
		pages := studypage.Handler(testkit.Must(session.Open(shipped("island"), path)), server, func(err error) { panic(err) })
		fmt.Println(server.URL)
		panic(server.Serve(context.Background(), pages))
	}
	os.Exit(m.Run())
}

// Five hundred people answer at once. The server is killed three times, and each time they send their last answer again.
func TestAKilledServerLosesNoAnswerAndKeepsNoneTwice(t *testing.T) {
	const people, steps = 500, 12
	path := filepath.Join(t.TempDir(), "study.db")
	type progress struct {
		acknowledged int
		last         fields
		answers      []string
	}
	all := make([]progress, people)
	for _, killAfter := range []int32{300, 1500, 1500, -1} {
		server := exec.CommandContext(t.Context(), os.Args[0])
		server.Env, server.Stderr = append(os.Environ(), storeVariable+"="+path), os.Stderr
		output := testkit.Must(server.StdoutPipe())
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		address := strings.TrimSpace(testkit.Must(bufio.NewReader(output).ReadString('\n')))
		shared := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: people}, Timeout: time.Minute}
		var replies atomic.Int32
		var group sync.WaitGroup
		for number := range all {
			group.Go(func() {
				p, c := &all[number], newClient(address, number)
				c.Client = shared
				screen, _, err := c.post("enrol", fields{"prolific": fields{"pid": fmt.Sprint(number)}})
				if err == nil && screen.Step < p.acknowledged {
					t.Errorf("person %d is back at step %d from %d", number, screen.Step, p.acknowledged)
				} else if err == nil && p.last != nil {
					screen, _, err = c.post("answer", p.last)
				}
				for err == nil {
					if p.acknowledged = screen.Step; replies.Add(1) == killAfter {
						server.Process.Kill()
					}
					if screen.Step >= steps {
						return
					}
					if p.last = anyAnswer(screen, number); screen.Kind == session.Question {
						p.answers = append(p.answers, p.last["answer"].(string))
					}
					screen, _, err = c.post("answer", p.last)
				}
				if killAfter < 0 {
					t.Error(err)
				}
			})
		}
		group.Wait()
		server.Process.Kill()
		server.Wait()
	}
	var sent, kept []string
	for _, p := range all {
		sent = append(sent, fmt.Sprint(p.answers))
	}
	for _, p := range testkit.Must(session.Records(path)).People {
		var answers []string
		for _, r := range p.Responses {
			answers = append(answers, r.Answer)
		}
		kept = append(kept, fmt.Sprint(answers))
	}
	slices.Sort(sent)
	if slices.Sort(kept); !slices.Equal(sent, kept) {
		t.Errorf("the answers kept, of %d people, are not those sent by %d", len(kept), len(sent))
	}
}
