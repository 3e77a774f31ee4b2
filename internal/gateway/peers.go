package gateway

import (
	"net"
	"sync"
)

// maxPeerConnections is twice what a runner's proxies can use.
const maxPeerConnections = 1024

// peerListener hangs up on an address that holds too many connections. An agent could
// otherwise run the gateway out of memory, and earn a retry from the restart.
type peerListener struct {
	net.Listener
	limit int

	mutex sync.Mutex
	open  map[string]int
}

func limitPeers(listener net.Listener, limit int) net.Listener {
	return &peerListener{Listener: listener, limit: limit, open: map[string]int{}}
}

func (l *peerListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		peer, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
		counted := &peerConn{Conn: conn, release: sync.OnceFunc(func() { l.count(peer, -1) })}
		if l.count(peer, 1) <= l.limit {
			return counted, nil
		}
		_ = counted.Close()
	}
}

func (l *peerListener) count(peer string, change int) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.open[peer] += change; l.open[peer] == 0 {
		delete(l.open, peer)
	}
	return l.open[peer]
}

type peerConn struct {
	net.Conn
	release func()
}

func (c *peerConn) Close() error {
	c.release()
	return c.Conn.Close()
}
