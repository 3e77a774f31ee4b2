package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"

	"cleanroom.dev/cleanroom/internal/process"
	"cleanroom.dev/cleanroom/internal/protocol"
	"cleanroom.dev/cleanroom/internal/record"
	"cleanroom.dev/cleanroom/internal/workspace"
)

// serveGrading is PID 1 of a fresh container. It runs the runner's jobs until the runner ends.
func serveGrading(ctx context.Context) error {
	own, err := newContainer()
	if err != nil {
		return err
	}
	conn, err := persist(ctx, func() (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", linkAddress()) })
	if err != nil {
		return err
	}
	l := newLink(conn)
	if err := send(l, hello{Name: os.Getenv(protocol.EnvContainer), Key: os.Getenv(protocol.EnvLinkKey)}); err != nil {
		return err
	}
	setup, err := receive[linkSetup](l)
	if err != nil {
		return err
	}
	if err := send(l, tryRoots(setup)); err != nil {
		return err
	}
	site := scriptSite{container: own, roots: setup.Roots, ownImage: setup.OwnImage}
	for first := true; ; first = false {
		job, err := receive[scriptJob](l)
		if err != nil {
			return nil // The runner has ended, which is this container's cue.
		}
		if first {
			site.hadPrograms = slices.DeleteFunc(job.Programs, func(name string) bool {
				_, err := process.LookPath(name, "/", own.imageEnv.With(job.Env...))
				return err != nil
			})
		}
		if err := send(l, site.serve(ctx, l, &job)); err != nil {
			return err
		}
	}
}

// tryRoots empties the paths that will take the agent's work. Doing so before the
// agent starts shows that any trouble is the task's own.
func tryRoots(setup linkSetup) linkReady {
	for _, root := range setup.Roots {
		if err := clearRoot(root); err != nil {
			return linkReady{
				NeedsVolume: root == setup.Workdir && errors.Is(err, fs.ErrPermission),
				Problem:     fmt.Sprintf("%s cannot take the agent's files: %v; set the script's user to one who may write there", root, err),
			}
		}
	}
	return linkReady{}
}

func clearRoot(root string) error {
	if err := workspace.Clear(root); err != nil {
		return err
	}
	if _, err := os.Lstat(root); err == nil {
		return workspace.CheckWritable(root)
	}
	return errors.Join(new(workspace.Writer).MakeDir(filepath.Dir(root)), workspace.CheckWritable(filepath.Dir(root)))
}

func (s scriptSite) serve(ctx context.Context, l link, job *scriptJob) (v verdict) {
	var links []string
	copyErr := l.receiveStream(func(work io.Reader) (err error) {
		for _, root := range s.roots {
			if err := workspace.Clear(root); err != nil {
				return err
			}
		}
		writer := workspace.Writer{Untrusted: s.roots}
		if links, err = writer.Unpack(work); err != nil {
			return err
		}
		// An agent that deleted its workdir is graded on an empty one.
		return writer.MakeDir(job.Workdir)
	})
	_ = l.receiveStream(func(restore io.Reader) error { // A broken link shows when the verdict is sent.
		if v = failedWith(record.GraderLimit, "the agent's work could not be copied: %v", copyErr); copyErr == nil {
			v = s.run(ctx, job, links, restore)
		}
		return nil
	})
	return v
}
