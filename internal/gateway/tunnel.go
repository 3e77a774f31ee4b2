package gateway

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strconv"
	"time"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
	"cleanroom.dev/cleanroom/internal/allowlist"
	"cleanroom.dev/cleanroom/internal/protocol"
	"cleanroom.dev/cleanroom/internal/store"
)

// tunnel carries one connection to an allowed host.
func (g *Gateway) tunnel(w http.ResponseWriter, r *http.Request) {
	upstream, err := g.connect(w, r)
	if err != nil {
		reply(w, struct{}{}, err)
		return
	}
	defer func() { _ = upstream.Close() }()
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, err := io.Copy(upstream, buffered.Reader)
		if half, ok := upstream.(*net.TCPConn); ok && err == nil {
			_ = half.CloseWrite()
			_ = half.SetReadDeadline(time.Now().Add(halfClosedLife))
		} else {
			_ = upstream.Close()
		}
	}()
	// The last frame tells the runner that the host hung up, and not the gateway.
	frames := httputil.NewChunkedWriter(buffered.Writer)
	_, _ = io.Copy(flushing{frames, buffered.Flush}, upstream)
	_ = errors.Join(frames.Close(), buffered.Flush())
}

// halfClosedLife frees a tunnel whose runner is gone and whose host never hangs up.
const halfClosedLife = 10 * time.Minute

type flushing struct {
	out   io.Writer
	flush func() error
}

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.out.Write(data)
	return n, errors.Join(err, f.flush())
}

func (g *Gateway) connect(w http.ResponseWriter, r *http.Request) (net.Conn, error) {
	ctx := r.Context()
	s, err := g.authenticate(r)
	if err != nil {
		return nil, err
	}
	hosts, graderName := s.layout.Task.Spec.Network.Hosts, r.Header.Get(protocol.HeaderGrader)
	if graderName != "" {
		if err := g.reached(ctx, s, store.AgentEnded, &s.ended); err != nil {
			return nil, err
		}
		hosts = graderHosts(s.layout.Task.Spec.Graders, graderName)
	}
	host, portText, _ := net.SplitHostPort(r.Host)
	port, _ := strconv.Atoi(portText)
	grant := allowlist.Lookup(hosts, host)
	if !slices.Contains(grant.Ports, port) {
		return nil, &refusal{http.StatusForbidden, fmt.Sprintf("%q is not on the allowlist", r.Host)}
	}
	conn, err := g.dial(ctx, s.id.Namespace, host, port)
	if _, down := errors.AsType[*unreachableError](err); down && graderName != "" && grant.Named {
		if g.staysDown(ctx, s.id.Namespace, host, grant.Ports) {
			w.Header().Set(protocol.HeaderOutage, "true")
		} else {
			conn, err = g.dial(ctx, s.id.Namespace, host, port)
		}
	}
	if _, down := errors.AsType[*unreachableError](err); down {
		return nil, &refusal{http.StatusBadGateway, err.Error()}
	}
	return conn, err
}

func graderHosts(graders []trial.Grader, name string) []string {
	for _, grader := range graders {
		if grader.Name == name && grader.Script != nil {
			return grader.Script.Hosts
		}
	}
	return nil
}
