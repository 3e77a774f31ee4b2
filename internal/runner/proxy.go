package runner

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"
)

const maxProxyConnections = 256

// proxy is the HTTP proxy on loopback through which a program reaches its allowed
// hosts. It only carries bytes; the gateway decides what is allowed.
type proxy struct {
	gateway *client
	// grader is empty for the agent's proxy.
	grader string
	// stopClock is called while the gateway cannot be reached.
	stopClock func(since time.Time) (resume func())
	// password keeps the agent's processes, which share loopback, off a grader's allowlist.
	password string
	server   *http.Server
	forward  *httputil.ReverseProxy
	url      string

	// cut says that losing the gateway cost a request, and outage that a listed host was down.
	cut    atomic.Bool
	outage atomic.Pointer[string]
}

func startProxy(ctx context.Context, gateway *client, grader string, stopClock func(time.Time) func()) (*proxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{gateway: gateway, grader: grader, stopClock: stopClock, url: "http://" + listener.Addr().String()}
	if grader != "" {
		p.password = rand.Text()
		p.url = "http://grader:" + p.password + "@" + listener.Addr().String()
	}
	quiet := log.New(io.Discard, "", 0)
	p.forward = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: &http.Transport{
			DisableKeepAlives: true, DisableCompression: true,
			DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
				request, _ := ctx.Value(requestKey{}).(context.Context) // The transport detaches ctx from the request.
				return p.openTunnel(request, address)
			},
		},
		FlushInterval: -1, ErrorLog: quiet,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { refuse(w, err) },
	}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: quiet}
	go func() { _ = p.server.Serve(netutil.LimitListener(listener, maxProxyConnections)) }()
	return p, nil
}

type requestKey struct{}

func (p *proxy) env() []string {
	const direct = "localhost,127.0.0.1,::1"
	return []string{
		"HTTP_PROXY=" + p.url, "HTTPS_PROXY=" + p.url, "NO_PROXY=" + direct,
		"http_proxy=" + p.url, "https_proxy=" + p.url, "no_proxy=" + direct, "NODE_USE_ENV_PROXY=1",
	}
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte("grader:"+p.password))
	if p.password != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(want)) != 1 {
		w.Header().Set("Proxy-Authenticate", `Basic realm="grader"`)
		http.Error(w, "this proxy is a grader's", http.StatusProxyAuthRequired)
		return
	}
	if r.Method != http.MethodConnect {
		p.forward.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), requestKey{}, r.Context())))
		return
	}
	tunnel, err := p.openTunnel(r.Context(), r.Host)
	if err != nil {
		refuse(w, err)
		return
	}
	defer func() { _ = tunnel.Close() }()
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(tunnel, buffered.Reader)
		tunnel.closeWrite()
	}()
	_, _ = io.Copy(conn, tunnel)
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if denial, ok := errors.AsType[*tunnelError](err); ok {
		status = denial.status
	}
	http.Error(w, err.Error(), status)
}
