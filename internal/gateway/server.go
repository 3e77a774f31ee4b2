package gateway

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	stdlog "log"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

// +kubebuilder:rbac:groups="",resources=secrets;services,verbs=get
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch

// Server runs a gateway under a controller-runtime manager, on every replica.
type Server struct {
	Gateway     *Gateway
	Cache       cache.Informers
	Certificate tls.Certificate
	// Address and CanaryAddress are where to listen.
	Address, CanaryAddress string

	serving atomic.Bool
}

// NeedLeaderElection is false, so that results are taken while a leader is chosen.
func (s *Server) NeedLeaderElection() bool { return false }

// Ready is the readiness check.
func (s *Server) Ready(*http.Request) error {
	if !s.serving.Load() {
		return errors.New("the gateway is not listening")
	}
	return nil
}

// Start serves until the context ends. The canary opens first and closes last, so
// that it is never silent while the gateway answers, but for a fence.
func (s *Server) Start(ctx context.Context) error {
	server := &http.Server{
		Handler: s.Gateway.Handler(), ReadHeaderTimeout: time.Minute, MaxHeaderBytes: 8 << 10,
		ErrorLog: stdlog.New(io.Discard, "", 0), // Every fence probe is a failed handshake.
	}
	pods, err := s.Cache.GetInformer(ctx, &corev1.Pod{})
	if err != nil {
		return err
	}
	if _, err := pods.AddEventHandler(s.Gateway.PodEvents()); err != nil {
		return err
	}
	if _, err := s.Cache.GetInformer(ctx, &corev1.Node{}); err != nil {
		return err
	}
	var config net.ListenConfig
	canary, err := config.Listen(ctx, "tcp", s.CanaryAddress)
	if err != nil {
		return err
	}
	defer func() { _ = canary.Close() }()
	go hangUp(canary)
	listener, err := config.Listen(ctx, "tcp", s.Address)
	if err != nil {
		return err
	}
	s.serving.Store(true)
	// Every call can be repeated, so there is nothing to drain.
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err = server.Serve(tls.NewListener(limitPeers(listener, maxPeerConnections), &tls.Config{
		Certificates: []tls.Certificate{s.Certificate}, MinVersion: tls.VersionTLS13, SessionTicketsDisabled: true,
	}))
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func hangUp(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			_ = conn.Close()
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(10 * time.Millisecond) // Out of descriptors; the kernel still answers.
		}
	}
}
