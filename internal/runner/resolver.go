package runner

import (
	"bytes"
	"errors"
	"os"

	"cleanroom.dev/cleanroom/internal/workspace"
)

const maxResolverBytes = 1 << 20

// resolverFiles are the contents of the files that say what a host name means. The
// kubelet mounts the same ones in all of a pod's containers, and root can write them.
type resolverFiles map[string][]byte

func readResolverFiles() resolverFiles {
	files := resolverFiles{}
	for _, path := range []string{"/etc/hosts", "/etc/resolv.conf", "/etc/hostname"} {
		if data, err := workspace.ReadHead(path, maxResolverBytes); err == nil {
			files[path] = data
		}
	}
	return files
}

// swapIn writes back the files that have changed, and returns what they held.
func (f resolverFiles) swapIn() (replaced resolverFiles, err error) {
	replaced = resolverFiles{}
	for path, want := range f {
		found, readErr := workspace.ReadHead(path, maxResolverBytes)
		if readErr == nil && !bytes.Equal(found, want) {
			replaced[path], readErr = found, os.WriteFile(path, want, 0o644)
		}
		err = errors.Join(err, readErr)
	}
	return replaced, err
}
