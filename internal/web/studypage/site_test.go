package studypage_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/session"
	"github.com/educe-ilp/educe/internal/testkit"
	"github.com/educe-ilp/educe/internal/web"
	"github.com/educe-ilp/educe/internal/web/studypage"
)

const examples = "../../../examples/"

func shipped(name string) *design.Study {
	return testkit.Must(design.Load(examples + "studies/" + name + ".yaml"))
}

// site is a study that is served until the test ends.
type site struct {
	*web.Server
	run *session.Run
}

func serve(t *testing.T, d *design.Study, where web.Options) site {
	s := site{testkit.Must(web.Listen(where)), testkit.Must(session.Open(d, filepath.Join(t.TempDir(), "study.db")))}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- s.Serve(ctx, studypage.Handler(s.run, s.Server, func(err error) { t.Error(err) })) }()
	t.Cleanup(func() {
		stop()
		if err := cmp.Or(<-stopped, s.run.Close()); err != nil {
			t.Error(err)
		}
	})
	return s
}

type fields = map[string]any

// client does what the page's script does.
type client struct {
	*http.Client
	url, token string
}

func newClient(url string, number int) client {
	return client{http.DefaultClient, url, fmt.Sprintf("%040d", number)}
}

// post returns the screen, and the reply as it came. A status other than 200 is an error.
func (c client) post(action string, body fields) (*session.Screen, string, error) {
	body["token"] = c.token
	response, err := c.Post(c.url+"api/"+action, "application/json", bytes.NewReader(testkit.Must(json.Marshal(body))))
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("status %d: %s", response.StatusCode, text)
	}
	screen := new(session.Screen)
	return screen, string(text), cmp.Or(err, json.Unmarshal(text, screen))
}

func (c client) must(action string, body fields) *session.Screen {
	screen, _, err := c.post(action, body)
	return testkit.Must(screen, err)
}

// anyAnswer ends a screen in a way that the server accepts. The number picks among the choices.
func anyAnswer(s *session.Screen, number int) fields {
	answer := fmt.Sprint("reason ", number)
	if s.Kind != session.Question {
		answer = ""
	} else if choices := s.Item.Choices(); choices != nil {
		answer = choices[number%len(choices)]
	} else if s.Item.IsOrder() {
		answer = strings.Join(s.Item.Fruit, " ")
	}
	return fields{"step": s.Step, "answer": answer, "milliseconds": 500}
}
