package grader

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

func TestHTTP(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s", r.Method, r.Host, r.URL.RawQuery, body)
	})
	mux.Handle("/moved", http.RedirectHandler("/echo", http.StatusFound))
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9")
		fmt.Fprint(w, "ok")
	})
	mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for block, err := make([]byte, 1<<20), error(nil); err == nil; {
			_, err = w.Write(block)
		}
	})
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	server := httptest.NewServer(mux)
	defer server.Close()
	run := func(ctx context.Context, manifest string) error {
		check := parse[trial.HTTPCheck](t, manifest)
		check.Port = int32(server.Listener.Addr().(*net.TCPAddr).Port)
		return newChecker(t).HTTP(ctx, check)
	}
	for manifest, want := range map[string]string{
		"{path: '/echo?q=1', method: PUT, headers: {host: shop}, body: b, equals: PUT shop q=1 b}": "",

		"{path: /echo, contains: POST}": `expected content containing "POST", found "GET localhost`,
		"{path: /none}":                 `expected status 200, found 404 with "404 page not found\n"`,
		"{path: /moved}":                "expected status 200, found 302",
		"{path: /moved, status: 302}":   "",
		"{path: /cut, contains: ok}":    "found no whole answer",
		"{path: /endless}":              "",
		"{path: /endless, contains: x}": "too large to grade",
	} {
		expect(t, run(t.Context(), manifest), want)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	expect(t, run(ctx, "{path: /silent}"), "expected status 200, found")
	expect(t, run(ctx, "{path: /echo}"), "keepProcesses")
}
