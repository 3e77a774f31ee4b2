package workspace

import (
	"context"
	"io/fs"
	"os"
	"slices"

	"cleanroom.dev/cleanroom/internal/protocol"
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
	unsafe := slices.DeleteFunc(slices.Clone(links), p.allows)
	for _, link := range unsafe {
		if err := Remove(link); err != nil {
			return nil, err
		}
	}
	return unsafe, nil
}

func (p LinkPolicy) allows(link string) bool {
	isPrivate := func(path string) bool {
		return slices.ContainsFunc(p.Private, func(private string) bool { return Within(private, path) })
	}
	if to, err := os.Readlink(link); err != nil || isPrivate(link) || to == os.DevNull {
		return true // It is harmless, or a grader's file or a restored path has taken its place.
	}
	route := Route(link)
	target := route[len(route)-1]
	if slices.ContainsFunc(route, protocol.IsReserved) || slices.ContainsFunc(route, isPrivate) || target == "/" ||
		slices.ContainsFunc(p.Private, func(private string) bool { return Within(target, private) }) {
		return false
	}
	if slices.ContainsFunc(p.Roots, func(root string) bool { return Within(root, target) }) {
		return true
	}
	// The script may yet write to a missing path, or in a folder such as /tmp.
	info, err := os.Stat(target)
	return p.SharedImage && err == nil && info.Mode().Perm()&0o002 == 0
}
