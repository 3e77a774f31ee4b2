package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/internal/allowlist"
)

const dialTimeout = 10 * time.Second

// Egress is how the gateway reaches allowed hosts.
type Egress struct {
	// Private lists the ranges beyond the internet that the administrator allows.
	Private []netip.Prefix
	// Internal lists the ranges that look public but are the cluster's.
	Internal []netip.Prefix
	Lookup   func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial     func(ctx context.Context, network, address string) (net.Conn, error)
}

// unreachableError is a host that is allowed but does not answer.
type unreachableError struct{ error }

// dial connects to the very addresses that it checked, so a second DNS answer cannot differ.
func (g *Gateway) dial(ctx context.Context, namespace, host string, port int) (net.Conn, error) {
	addresses, err := g.resolve(ctx, namespace, strings.ToLower(strings.TrimSuffix(host, ".")))
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		attempt, cancel := context.WithTimeout(ctx, max(dialTimeout/time.Duration(len(addresses)), 2*time.Second))
		var conn net.Conn
		conn, err = g.Egress.Dial(attempt, "tcp", netip.AddrPortFrom(address.Unmap(), uint16(port)).String())
		if cancel(); err == nil {
			return conn, nil
		}
	}
	return nil, &unreachableError{fmt.Errorf("%s does not answer on port %d: %w", host, port, err)}
}

func (g *Gateway) resolve(ctx context.Context, namespace, host string) ([]netip.Addr, error) {
	if address, err := g.serviceAddress(ctx, namespace, host); err != nil || address.IsValid() {
		return []netip.Addr{address}, err
	}
	// The dot keeps the gateway's own search domains out of the lookup.
	rooted := host + "."
	if _, err := netip.ParseAddr(host); err == nil {
		rooted = host
	}
	addresses, err := g.Egress.Lookup(ctx, "ip", rooted)
	if err != nil {
		return nil, &unreachableError{fmt.Errorf("%s cannot be resolved", host)}
	}
	addresses = slices.DeleteFunc(addresses, func(address netip.Addr) bool {
		public := allowlist.IsPublic(address) && !allowlist.InRanges(g.Egress.Internal, address)
		return !public && !allowlist.InRanges(g.Egress.Private, address)
	})
	if len(addresses) == 0 {
		return nil, &refusal{http.StatusForbidden, host + " has only private addresses; name a Service in the run's namespace, " +
			"or have the administrator list the range in --allow-private-egress"}
	}
	return addresses, nil
}

// serviceAddress finds NAME, NAME.NAMESPACE or NAME.NAMESPACE.svc[.DOMAIN] in the run's
// namespace. A Service without a selector could point anywhere, so it gets no exception.
func (g *Gateway) serviceAddress(ctx context.Context, namespace, host string) (netip.Addr, error) {
	labels := strings.Split(host, ".")
	if (len(labels) > 1 && labels[1] != namespace) || (len(labels) > 2 && labels[2] != "svc") {
		return netip.Addr{}, nil
	}
	var service corev1.Service
	err := g.Cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: labels[0]}, &service)
	if apierrors.IsNotFound(err) || (err == nil && len(service.Spec.Selector) == 0) {
		return netip.Addr{}, nil
	}
	address, _ := netip.ParseAddr(service.Spec.ClusterIP) // A headless Service has none.
	return address, err
}

// staysDown reports whether none of a host's allowed ports answers over a few tries.
// Asking for a closed port of a healthy host must not pass for an outage.
func (g *Gateway) staysDown(ctx context.Context, namespace, host string, ports []int) bool {
	for _, pause := range []time.Duration{0, time.Second, 2 * time.Second} {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		for _, port := range ports {
			conn, err := g.dial(ctx, namespace, host, port)
			if err == nil {
				_ = conn.Close()
			}
			if _, down := errors.AsType[*unreachableError](err); !down {
				return false
			}
		}
	}
	return true
}
