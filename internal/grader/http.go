package grader

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

const (
	defaultHTTPTimeout = 10 * time.Second
	redialInterval     = 25 * time.Millisecond
)

func newRequest(ctx context.Context, check *trial.HTTPCheck) (*http.Request, error) {
	url := fmt.Sprintf("http://localhost:%d%s", check.Port, cmp.Or(check.Path, "/"))
	request, err := http.NewRequestWithContext(ctx, cmp.Or(check.Method, http.MethodGet), url, strings.NewReader(check.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range check.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q cannot be sent; remove line breaks, and spaces from its name", name)
		}
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	return request, nil
}

func validateRequest(check *trial.HTTPCheck) error {
	if check.Method == http.MethodHead && !check.IsEmpty() {
		return errors.New("the answer to HEAD has no content to test; use GET")
	}
	if strings.ContainsAny(check.Path, " #") {
		return fmt.Errorf("the path %q cannot be sent as it is; write a space as %%20 and # as %%23", check.Path)
	}
	_, err := newRequest(context.Background(), check)
	return err
}

// DialLoopback connects to a port on the pod's loopback, waiting until something listens.
func DialLoopback(ctx context.Context, port int32) (net.Conn, error) {
	var dialer net.Dialer
	for {
		for _, host := range []string{"127.0.0.1", "::1"} {
			if conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(int(port)))); err == nil {
				return conn, nil
			}
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("nothing listens on port %d", port)
		case <-time.After(redialInterval):
		}
	}
}

// HTTP sends one request to the pod's loopback. A silent server is a plain failure.
func (c Checker) HTTP(ctx context.Context, check *trial.HTTPCheck) error {
	request, err := newRequest(ctx, check)
	if err != nil {
		return err
	}
	name, status := request.Method+" "+request.URL.String(), int(cmp.Or(check.Status, http.StatusOK))
	conn, err := DialLoopback(ctx, check.Port)
	if err != nil {
		return fmt.Errorf("%s: expected status %d, found that %w; the agent's processes are killed unless the task sets keepProcesses",
			name, status, err)
	}
	defer func() { _ = conn.Close() }()
	transport := &http.Transport{
		DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 20,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	var body []byte
	response, err := transport.RoundTrip(request)
	if err == nil {
		if !check.IsEmpty() || response.StatusCode != status {
			body, err = io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes+1))
		}
		err = errors.Join(err, response.Body.Close())
	}
	data := io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body)))
	switch {
	case err != nil:
		return fmt.Errorf("%s: expected status %d, found no whole answer: %.200s", name, status, c.Mask(err.Error()))
	case response.StatusCode != status:
		return fmt.Errorf("%s: expected status %d, found %d with %s", name, status, response.StatusCode, c.excerpt(data))
	case len(body) > maxDocumentBytes:
		return fmt.Errorf("%s: %w: the body is over %d bytes", name, ErrLimit, maxDocumentBytes)
	}
	// The timeout is the server's; testing its answer has a clock of its own.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), DefaultTimeout)
	defer cancel()
	if err := c.content(ctx, &check.Content, data); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
