// Package web serves educe's pages safely, and holds the style that they share.
// A server listens on loopback unless told otherwise, answers only to its own
// names, refuses cross-site requests and limits what a request may hold.
// The pages themselves are in the packages below this one.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// Style is the style sheet of every page. A server gives it at style.css, and a saved page holds it.
//
//go:embed style.css
var Style string

//go:embed page.js
var script string

// MaxBody is the most bytes that a request may carry.
const MaxBody = 64 << 10

// Options say where a server is reached.
type Options struct {
	// Address is HOST:PORT or a port. The host defaults to 127.0.0.1, and port 0 picks a free one.
	Address string
	// BaseURL is the address that browsers use, if it is another, as behind a proxy. It may have a path.
	BaseURL string
	// CertFile and KeyFile, in PEM, make the server speak HTTPS.
	CertFile, KeyFile string
	// Token opens the private pages. The default is a random one.
	Token string
}

// Server is a port that is open. Its pages must link to each other by relative addresses.
type Server struct {
	// URL is where browsers find the first page. It ends in a slash.
	URL string
	// Token opens the handlers wrapped by Private.
	Token string
	// Exposed says that other machines may reach the server, and Plain that they would do so without HTTPS.
	Exposed, Plain bool

	base     *url.URL
	loopback bool
	listener net.Listener
}

// Listen opens the port.
func Listen(o Options) (*Server, error) {
	host, port, err := net.SplitHostPort(o.Address)
	if err != nil {
		host, port = "", cmp.Or(o.Address, "0")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fmt.Errorf("%q is no address to listen on; give a port, or HOST:PORT", o.Address)
	}
	s := &Server{Token: cmp.Or(o.Token, rand.Text()), base: &url.URL{Scheme: "http"}}
	if o.BaseURL != "" {
		s.base, err = url.Parse(o.BaseURL)
		if err != nil || s.base.Host == "" || s.base.RawQuery != "" || s.base.Scheme != "http" && s.base.Scheme != "https" {
			return nil, fmt.Errorf("%q is no base URL; give one such as https://example.org/study", o.BaseURL)
		}
	}
	config, err := o.tlsConfig()
	if err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)); err != nil {
		return nil, err
	}
	bound := s.listener.Addr().(*net.TCPAddr)
	if config != nil {
		s.listener = tls.NewListener(s.listener, config)
	}
	if o.BaseURL == "" {
		if bound.IP.IsUnspecified() {
			host, _ = os.Hostname()
		}
		s.base.Host = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), strconv.Itoa(bound.Port))
		if config != nil {
			s.base.Scheme = "https"
		}
	}
	s.base.Path = strings.TrimRight(s.base.Path, "/")
	s.URL, s.loopback = s.base.String()+"/", bound.IP.IsLoopback()
	s.Exposed = !s.loopback || o.BaseURL != ""
	s.Plain = s.Exposed && s.base.Scheme == "http"
	return s, nil
}

func (o Options) tlsConfig() (*tls.Config, error) {
	if o.CertFile == "" && o.KeyFile == "" {
		return nil, nil
	} else if o.CertFile == "" || o.KeyFile == "" {
		return nil, errors.New("HTTPS needs both a certificate and its key")
	}
	pair, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificate %s: %w", o.CertFile, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}}, nil
}

// Addr returns the HOST:PORT that is open, to which a proxy should forward.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Close releases the port of a server that will not Serve.
func (s *Server) Close() error { return s.listener.Close() }

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, pages http.Handler) error {
	server := &http.Server{
		Handler: s.guard(pages), MaxHeaderBytes: 32 << 10, ErrorLog: log.New(io.Discard, "", 0),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func (s *Server) guard(pages http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", pages)
	mux.Handle("GET /style.css", Asset("text/css", Style))
	mux.Handle("GET /page.js", Asset("text/javascript", script))
	origins := http.NewCrossOriginProtection()
	_ = origins.AddTrustedOrigin(s.base.Scheme + "://" + s.base.Host) // Listen has checked both parts
	checked := origins.Handler(http.MaxBytesHandler(mux, MaxBody))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		// A proxy may pass on the path of the base URL, or take it off.
		switch prefix := s.base.Path; {
		case !s.answersTo(r.Host):
			http.Error(w, "this server has another name; start it with --base-url to use this one", http.StatusMisdirectedRequest)
		case prefix != "" && r.URL.Path == prefix:
			http.Redirect(w, r, s.URL+"?"+r.URL.RawQuery, http.StatusSeeOther)
		case prefix != "" && strings.HasPrefix(r.URL.Path, prefix+"/"):
			http.StripPrefix(prefix, checked).ServeHTTP(w, r)
		default:
			checked.ServeHTTP(w, r)
		}
	})
}

// answersTo keeps a site whose name was pointed at loopback from reading the pages.
func (s *Server) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return !s.loopback || strings.EqualFold(name, s.base.Hostname()) || name == "localhost" || net.ParseIP(name).IsLoopback()
}

// Private lets through only requests that carry the token: as a bearer token,
// or once as ?token=, which is then moved from the address into a cookie.
func (s *Server) Private(next http.Handler) http.Handler {
	name := "educe" + s.base.Port()
	right := func(token string) bool { return subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) == 1 }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cookie, err := r.Cookie(name)
		switch query := r.URL.Query(); {
		case r.Method == http.MethodGet && right(query.Get("token")):
			http.SetCookie(w, &http.Cookie{Name: name, Value: s.Token, Path: s.base.Path + "/", HttpOnly: true, Secure: s.base.Scheme == "https", SameSite: http.SameSiteLaxMode})
			query.Del("token")
			w.Header().Set("Location", strings.TrimSuffix(s.base.Path+"/"+strings.TrimLeft(r.URL.EscapedPath(), "/")+"?"+query.Encode(), "?"))
			w.WriteHeader(http.StatusSeeOther)
		case err == nil && right(cookie.Value), right(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")):
			next.ServeHTTP(w, r)
		default:
			http.Error(w, "this page needs the link with a token that the server printed when it started", http.StatusUnauthorized)
		}
	})
}
