package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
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
	return append(argv, path), os.WriteFile(path, []byte(s), 0o755) //nolint:gosec // Another user may run it.
}

// Absent lists the commands that a shell script names but that cannot be found. One
// may never be reached, so it is evidence only together with the shell's own complaint.
// Relative paths are left out, as they name the agent's work.
func (s Script) Absent(dir string, env Env) []string {
	if !strings.HasSuffix(s.Interpreter(), "sh") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(string(s)), "")
	if err != nil {
		return nil
	}
	var absent, defined []string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				defined = append(defined, node.Name.Value)
			}
		case *syntax.CallExpr:
			name := commandName(node)
			if name != "" && (filepath.IsAbs(name) || !strings.Contains(name, "/")) {
				if _, err := LookPath(name, dir, env); err != nil {
					absent = append(absent, name)
				}
			}
		}
		return true
	})
	return slices.DeleteFunc(absent, func(name string) bool { return slices.Contains(defined, name) || slices.Contains(builtins, name) })
}

// builtins are the commands that POSIX shells need no program for.
var builtins = strings.Fields(`. : [ alias bg break cd command continue echo eval exec exit export false fg getopts hash jobs kill
	local printf pwd read readonly return set shift test times trap true type ulimit umask unalias unset wait`)

func commandName(call *syntax.CallExpr) string {
	for _, word := range call.Args {
		if name := word.Lit(); name != "exec" {
			return name
		}
	}
	return ""
}

// ComplainedOf returns the first absent command that a shell's output says it could not run.
func ComplainedOf(absent []string, output string) string {
	for _, name := range absent {
		for _, complaint := range []string{"not found", "command not found", "No such file", "Permission denied"} {
			if strings.Contains(output, " "+name+": "+complaint) {
				return name
			}
		}
	}
	return ""
}
