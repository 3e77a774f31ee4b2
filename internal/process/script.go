package process

import (
	"os"
	"path/filepath"
	"strings"
)

const defaultShell = "/bin/sh"

// Script is a script's text, as it will run.
type Script string

// NewScript undoes what Windows editors do to a script, which no shell forgives, and
// drops blank lines above a #! line.
func NewScript(text string) Script {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	if trimmed := strings.TrimLeft(text, " \t\n"); strings.HasPrefix(trimmed, "#!") {
		text = trimmed
	}
	return Script(text)
}

// launcher is the #! line's words, or nil.
func (s Script) launcher() []string {
	line, _, _ := strings.Cut(string(s), "\n")
	rest, found := strings.CutPrefix(line, "#!")
	words := strings.Fields(rest)
	if !found || len(words) == 0 {
		return nil
	}
	// Finding the program ourselves tells a missing one from a failing one, and needs no env in the image.
	if filepath.Base(words[0]) == "env" && len(words) > 1 {
		if words[1] == "-S" && len(words) > 2 && !strings.ContainsAny(rest, `"'=`) {
			return words[2:]
		}
		if !strings.HasPrefix(words[1], "-") && !strings.Contains(words[1], "=") {
			return words[1:]
		}
		return []string{words[0], strings.Join(words[1:], " ")}
	}
	return words
}

// Interpreter is the program that runs the script.
func (s Script) Interpreter() string {
	if words := s.launcher(); words != nil {
		return words[0]
	}
	return defaultShell
}

// Save writes the script to path and returns the command that runs it. With strict, a
// script that has no #! line stops at the first command that fails.
func (s Script) Save(path string, strict bool) ([]string, error) {
	argv := s.launcher()
	if argv == nil {
		argv = []string{defaultShell}
		if strict {
			argv = append(argv, "-e")
		}
	}
	return append(argv, path), os.WriteFile(path, []byte(s), 0o755) // Another user may run it.
}
