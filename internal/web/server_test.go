package web

import (
	"cmp"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"
)

func TestGuards(t *testing.T) {
	s, err := Listen(Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s.Exposed || !strings.HasPrefix(s.URL, "http://127.0.0.1:") {
		t.Errorf("the default is %s", s.URL)
	}
	var bucket Bucket
	mux := http.NewServeMux()
	mux.HandleFunc("POST /echo", func(w http.ResponseWriter, r *http.Request) {
		var v any
		if ReadJSON(w, r, &v) {
			WriteJSON(w, v)
		}
	})
	mux.HandleFunc("/twice", func(w http.ResponseWriter, _ *http.Request) { Rate{time.Hour, 2}.Allow(w, &bucket) })
	mux.Handle("/private", s.Private(Asset("text/plain", "secret")))
	go s.Serve(t.Context(), mux)
	jar, _ := cookiejar.New(nil)
	client := http.Client{Jar: jar}
	for _, c := range []struct {
		path, body, header, value string
		want                      int
	}{
		{path: "style.css", want: 200},
		{path: "echo", body: "1", want: 200},
		{path: "echo", body: "{", want: 400},
		{path: "echo", body: strings.Repeat("1", MaxBody+1), want: 413},
		{path: "echo", body: "1", header: "Origin", value: "https://other.example", want: 403},
		{path: "echo", body: "1", header: "Sec-Fetch-Site", value: "cross-site", want: 403},
		{path: "style.css", header: "Host", value: "other.example", want: 421},
		{path: "twice", want: 200}, {path: "twice", want: 200}, {path: "twice", want: 429},
		{path: "private", want: 401},
		{path: "private?token=wrong", want: 401},
		{path: "private", header: "Authorization", value: "Bearer " + s.Token, want: 200},
		{path: "private?token=" + s.Token, want: 200},
		{path: "private", want: 200},
	} {
		r, _ := http.NewRequest(http.MethodGet, s.URL+c.path, strings.NewReader(c.body))
		if c.body != "" {
			r.Method = http.MethodPost
		}
		r.Header.Set(cmp.Or(c.header, "Accept"), c.value)
		r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
		response, err := client.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%s with %s %q: status %d, want %d", c.path, c.header, c.value, response.StatusCode, c.want)
		}
	}
}
