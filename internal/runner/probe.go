package runner

import (
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"
)

// answers reports whether a port accepts a connection. It asks the kernel, because a
// dialer's deadline also passes when it is the runner that is starved of CPU, and a
// starved runner must not take that for a fence.
func answers(address string) bool {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return false
	}
	family, peer := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Port: int(target.Port()), Addr: target.Addr().As16()})
	if target.Addr().Is4() {
		family, peer = unix.AF_INET, &unix.SockaddrInet4{Port: int(target.Port()), Addr: target.Addr().As4()}
	}
	socket, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return true // Nothing was learnt, so the fence does not count as seen.
	}
	defer func() { _ = unix.Close(socket) }()
	if err := unix.Connect(socket, peer); !errors.Is(err, unix.EINPROGRESS) {
		return err == nil || errors.Is(err, unix.EADDRNOTAVAIL) // Out of ports, so nothing was learnt.
	}
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(socket), Events: unix.POLLOUT}}, int(probeTimeout.Milliseconds()))
		if !errors.Is(err, unix.EINTR) {
			failure, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_ERROR)
			// The canary hangs up at once, and a reset comes only after a connection.
			return ready > 0 && (failure == 0 || failure == int(unix.ECONNRESET) || failure == int(unix.EPIPE))
		}
	}
}
