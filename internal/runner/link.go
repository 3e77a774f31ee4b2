package runner

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"os"

	"cleanroom.dev/cleanroom/internal/protocol"
)

// link joins the runner to a fresh container. It is made before any of the user's
// programs starts and can never be made again, so nothing on loopback is trusted.
// Each message and archive on it is one chunked stream.
type link struct {
	conn net.Conn
	in   *bufio.Reader
}

// hello is a fresh container's first message.
type hello struct{ Name, Key string }

// linkSetup is the answer to hello, and linkReady the answer to that.
type linkSetup struct {
	Workdir  string
	Roots    []string
	OwnImage bool
}

type linkReady struct {
	NeedsVolume bool
	Problem     string
}

func newLink(conn net.Conn) link { return link{conn: conn, in: bufio.NewReaderSize(conn, 128<<10)} }

// linkAddress is an abstract socket, which the pod's containers share with their network.
func linkAddress() string {
	return fmt.Sprintf("@cleanroom-%x", sha256.Sum256([]byte(os.Getenv(protocol.EnvLinkKey))))
}

// sendStream ends the stream even if write fails, so that the two sides stay in step.
func (l link) sendStream(write func(io.Writer) error) error {
	out := httputil.NewChunkedWriter(l.conn)
	return errors.Join(write(out), out.Close())
}

func (l link) receiveStream(read func(io.Reader) error) error {
	in := httputil.NewChunkedReader(l.in)
	err := read(in)
	_, rest := io.Copy(io.Discard, in)
	return errors.Join(err, rest)
}

func send[T any](l link, message T) error {
	return l.sendStream(func(out io.Writer) error { return json.NewEncoder(out).Encode(message) })
}

func receive[T any](l link) (message T, err error) {
	err = l.receiveStream(func(in io.Reader) error { return json.NewDecoder(in).Decode(&message) })
	return message, err
}
