package web

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/educe-ilp/educe/internal/web/browser"
)

func TestAPostOutlastsABusyServerAndTextStaysText(t *testing.T) {
	tab := browser.Start(t)
	s, err := Listen(Options{})
	if err != nil {
		t.Fatal(err)
	}
	var tries atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/{$}", Asset("text/html", `<body><script type="module" src="test.js"></script>`))
	mux.Handle("/test.js", Asset("text/javascript", `import {el, post} from "./page.js"; document.body.append(el("p", {}, await post("say", 1)))`))
	mux.HandleFunc("POST /say", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			Refuse(w, http.StatusServiceUnavailable, "busy")
		} else {
			WriteJSON(w, "<b>bold</b>")
		}
	})
	go s.Serve(t.Context(), mux)
	tab.Go(s.URL)
	if got := tab.Text("p"); got != "<b>bold</b>" {
		t.Errorf("the page shows %q", got)
	}
}
