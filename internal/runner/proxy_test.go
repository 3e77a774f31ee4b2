package runner

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"
	"time"
)

// proxyTo is a proxy whose gateway gives one raw answer and hangs up. It counts the clock's stops.
func proxyTo(t *testing.T, answer string) (*proxy, *httptest.Server, *int) {
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, answer)
		_ = conn.Close()
	}))
	t.Cleanup(gateway.Close)
	stops := new(int)
	return &proxy{
		gateway:   &client{address: gateway.Listener.Addr().String(), header: http.Header{}, dial: new(net.Dialer).DialContext},
		stopClock: func(time.Time) func() { *stops++; return func() {} },
	}, gateway, stops
}

func TestTunnelTellsACutFromAHangUp(t *testing.T) {
	for frames, cut := range map[string]bool{"2\r\nhi\r\n0\r\n": false, "2\r\nhi\r\n": true} {
		p, _, stops := proxyTo(t, "HTTP/1.1 200 OK\r\n\r\n"+frames)
		tunnel, err := p.openTunnel(t.Context(), "host.test:80")
		if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(tunnel)
		_ = tunnel.Close()
		if string(data) != "hi" || p.cut.Load() != cut || *stops != 0 {
			t.Errorf("%q: read %q, cut %t, %d stops of the clock", frames, data, p.cut.Load(), *stops)
		}
	}
}

func TestOnlyAnAbsentGatewayStopsTheClock(t *testing.T) {
	for _, away := range []bool{false, true} {
		p, gateway, stops := proxyTo(t, "")
		if away {
			gateway.Close()
		}
		ctx, giveUp := context.WithCancel(t.Context())
		p.gateway.dial = func(context.Context, string, string) (net.Conn, error) { giveUp(); return nil, syscall.EMFILE }
		_, err := p.openTunnel(ctx, "host.test:80")
		if giveUp(); err == nil || (*stops > 0) != away || p.cut.Load() != away {
			t.Errorf("away %t: %v, %d stops, cut %t", away, err, *stops, p.cut.Load())
		}
	}
}

func TestGradersProxyWantsItsPassword(t *testing.T) {
	p, _, _ := proxyTo(t, "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
	p.password = "word"
	for header, want := range map[string]int{"": http.StatusProxyAuthRequired, "Basic Z3JhZGVyOndvcmQ=": http.StatusForbidden} {
		request, response := httptest.NewRequest(http.MethodConnect, "host.test:80", nil), httptest.NewRecorder()
		request.Header.Set("Proxy-Authorization", header)
		if p.ServeHTTP(response, request); response.Code != want {
			t.Errorf("%q: got %d, want %d", header, response.Code, want)
		}
	}
}
