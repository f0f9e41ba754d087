package web

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"
)

// Asset serves fixed text, such as an embedded script.
func Asset(mediaType, text string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
		io.WriteString(w, text)
	})
}

// ReadJSON decodes the body of r into v. If it cannot, it answers the request and returns false.
func ReadJSON(w http.ResponseWriter, r *http.Request, v any) bool {
	body, err := io.ReadAll(r.Body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		Refuse(w, http.StatusRequestEntityTooLarge, "the request is too large")
		return false
	}
	if err != nil || json.Unmarshal(body, v) != nil {
		Refuse(w, http.StatusBadRequest, "the request is not the JSON that was expected")
		return false
	}
	return true
}

// WriteJSON answers with v.
func WriteJSON(w http.ResponseWriter, v any) { reply(w, http.StatusOK, v) }

// Refuse answers with a status and {"error": why}.
func Refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, map[string]string{"error": why})
}

func reply(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(v) // a browser that has gone away is no fault
}

// Rate allows Burst requests at once, and then one Every so often.
type Rate struct {
	Every time.Duration
	Burst int
}

// Bucket is what one client has used of a Rate. The zero Bucket is unused. Its user must lock it.
type Bucket struct{ drained time.Time }

// Allow counts a request against b. If there have been too many, it answers this one and returns false.
func (r Rate) Allow(w http.ResponseWriter, b *Bucket) bool {
	now := time.Now()
	owed := max(b.drained.Sub(now), 0) + r.Every
	if owed > time.Duration(r.Burst)*r.Every {
		w.Header().Set("Retry-After", "1")
		Refuse(w, http.StatusTooManyRequests, "too many requests; wait a moment")
		return false
	}
	b.drained = now.Add(owed)
	return true
}
