package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// LinkPolicy says where the agent's links may lead once a grader's files are in place.
type LinkPolicy struct {
	// Roots are the paths that the agent controlled. Links among them are always kept.
	Roots []string
	// Private are the grader's files. No link may lead to one, or to a folder above one.
	Private []string
	// SharedImage keeps links to what the image holds, such as a virtual
	// environment's interpreter. The agent could read those itself.
	SharedImage bool
}

// Links lists the links under the roots.
func Links(ctx context.Context, roots []string) ([]string, error) {
	var links []string
	for _, root := range roots {
		err := walk(ctx, root, func(path string, entry fs.DirEntry) error {
			if entry.Type() == fs.ModeSymlink {
				links = append(links, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return links, nil
}

// Prune removes, and returns, the links that could reach the grader's own files.
// All are judged before any is removed, so that a chain of links goes as a whole.
func (p LinkPolicy) Prune(links []string) ([]string, error) {
	private, above := map[string]bool{}, map[string]bool{"/": true}
	for _, path := range p.Private {
		private[path] = true
		for ; !above[path]; path = filepath.Dir(path) {
			above[path] = true
		}
	}
	isPrivate := func(path string) bool {
		for ; path != "/"; path = filepath.Dir(path) {
			if private[path] {
				return true
			}
		}
		return false
	}
	unsafe := slices.DeleteFunc(slices.Clone(links), func(link string) bool {
		to, err := os.Readlink(link)
		if err != nil {
			// Something else has taken its place. One that cannot be read cannot be trusted.
			return IsAbsent(err) || errors.Is(err, syscall.EINVAL)
		}
		if to == os.DevNull || isPrivate(link) {
			return true
		}
		route := Route(link)
		target := route[len(route)-1]
		return !strays(route) && !above[target] && !slices.ContainsFunc(route, isPrivate) && p.allowsTarget(target)
	})
	for _, link := range unsafe {
		if err := Remove(link); err != nil {
			return nil, err
		}
	}
	return unsafe, nil
}

func (p LinkPolicy) allowsTarget(target string) bool {
	if slices.ContainsFunc(p.Roots, func(root string) bool { return Within(root, target) }) {
		return true
	}
	// The script may yet write to a missing path, or in a folder such as /tmp.
	info, err := os.Stat(target)
	return p.SharedImage && err == nil && info.Mode().Perm()&0o002 == 0
}
