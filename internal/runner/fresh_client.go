package runner

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"cleanroom.dev/cleanroom/internal/grader"
	"cleanroom.dev/cleanroom/internal/protocol"
	"cleanroom.dev/cleanroom/internal/record"
	"cleanroom.dev/cleanroom/internal/workspace"
)

// shutdownWait outlasts the pod's grace period. When the kubelet stops a pod, the
// fresh container may go first, and that must not be reported as the agent's doing.
const shutdownWait = 4 * time.Second

// freshLink is the runner's end of the link to a fresh container.
type freshLink struct {
	link
	roots []string
}

func (t *trialRun) linkFreshContainers(ctx context.Context) error {
	t.fresh = map[string]*freshLink{}
	if len(t.task.Fresh) == 0 {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", linkAddress())
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for len(t.fresh) < len(t.task.Fresh) {
		conn, err := listener.Accept()
		if err != nil {
			return fmt.Errorf("a grader's container did not start within startTimeout: %w", err)
		}
		if err := t.greet(ctx, newLink(conn)); err != nil {
			return err
		}
	}
	return nil
}

func (t *trialRun) greet(ctx context.Context, l link) error {
	defer context.AfterFunc(ctx, func() { _ = l.conn.Close() })()
	caller, err := receive[hello](l)
	index := slices.IndexFunc(t.task.Fresh, func(fresh protocol.FreshContainer) bool { return fresh.Name == caller.Name })
	if err != nil || index < 0 || subtle.ConstantTimeCompare([]byte(caller.Key), []byte(os.Getenv(protocol.EnvLinkKey))) != 1 {
		return l.conn.Close()
	}
	roots := workspace.Roots(t.workdir, t.task.Fresh[index].Paths)
	if err := send(l, linkSetup{Workdir: t.workdir, Roots: roots, OwnImage: t.task.Fresh[index].OwnImage}); err != nil {
		return err
	}
	ready, err := receive[linkReady](l)
	switch {
	case err != nil:
		return fmt.Errorf("container %s stopped: %w", caller.Name, err)
	case ready.NeedsVolume && !t.task.SeedWorkdir:
		return errNeedsVolume
	case ready.Problem != "":
		return fmt.Errorf("container %s: %s", caller.Name, ready.Problem)
	}
	t.fresh[caller.Name] = &freshLink{link: l, roots: roots}
	return nil
}

func (l *freshLink) run(ctx context.Context, job *scriptJob, restore io.Reader) verdict {
	// Copying has a clock of its own, so that it takes nothing from the script's.
	copying, cancel := context.WithTimeout(ctx, grader.DefaultTimeout)
	defer cancel()
	defer context.AfterFunc(copying, func() { _ = l.conn.SetWriteDeadline(time.Now()) })()
	_ = l.conn.SetReadDeadline(time.Now().Add(2*grader.DefaultTimeout + job.Grader.Program.Timeout))
	sendErr := errors.Join(
		send(l.link, job),
		l.sendStream(func(out io.Writer) error { return workspace.PackRoots(copying, out, l.roots) }),
		l.sendStream(func(out io.Writer) error { _, err := io.Copy(out, restore); return err }),
	)
	if copying.Err() != nil {
		_ = l.conn.Close()
		return failedWith(record.GraderLimit, "the agent's work could not be copied within %s", grader.DefaultTimeout)
	}
	v, err := receive[verdict](l.link)
	if err != nil {
		time.Sleep(shutdownWait)
		return failedWith(record.GraderLimit, "its container died on the agent's work, most likely for want of memory")
	}
	if sendErr != nil {
		return failedWith(record.GraderLimit, "the agent's work could not be copied: %v", sendErr)
	}
	return v
}
