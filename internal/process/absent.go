package process

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The exit codes of a shell that could not run a command.
const exitCannotRun, exitNotFound = 126, 127

// Call is a program that a shell script names.
type Call struct {
	Name string
	// Doubtful says that the script may do without it, or may find it by a PATH of its own.
	Doubtful bool
}

// builtins are the commands that POSIX shells need no program for, and bashBuiltins those of larger shells.
var (
	builtins = strings.Fields(`. : [ alias bg break cd command continue echo eval exec exit export false fg getopts hash jobs kill
		local printf pwd read readonly return set shift test times trap true type ulimit umask unalias unset wait`)
	bashBuiltins = strings.Fields(`builtin caller compgen dirs disown enable mapfile popd pushd readarray setopt shopt source`)
	// probes ask whether a program exists.
	probes = []string{"command", "hash", "type", "which"}
)

// SetsPath reports whether the script may change where programs are found.
func (s Script) SetsPath() bool {
	return strings.Contains(string(s), "PATH=") || strings.Contains(string(s), "activate")
}

// Calls lists the programs that a shell script names, but for those that it first asks
// about, and for relative paths, which name the agent's work.
func (s Script) Calls() []Call {
	shell := filepath.Base(s.Interpreter())
	if !strings.HasSuffix(shell, "sh") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(string(s)), "")
	if err != nil {
		return nil
	}
	var calls []Call
	known, setsPath, fallbackAt := slices.Clone(builtins), s.SetsPath(), uint(0)
	if shell != "sh" && shell != "dash" {
		known = append(known, bashBuiltins...)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				known = append(known, node.Name.Value)
			}
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt {
				fallbackAt = max(fallbackAt, node.OpPos.Offset())
			}
		case *syntax.CallExpr:
			switch name := commandName(node); {
			case slices.Contains(probes, name):
				for _, word := range node.Args {
					known = append(known, word.Lit())
				}
			case name != "" && (filepath.IsAbs(name) || !strings.Contains(name, "/")):
				calls = append(calls, Call{Name: name, Doubtful: setsPath || node.Pos().Offset() < fallbackAt})
			}
		}
		return true
	})
	return slices.DeleteFunc(calls, func(call Call) bool { return slices.Contains(known, call.Name) })
}

func commandName(call *syntax.CallExpr) string {
	for _, word := range call.Args {
		if name := word.Lit(); name != "exec" {
			return name
		}
	}
	return ""
}

// Absent lists the calls whose programs cannot be found. One may never be reached, so it
// is evidence only together with the shell's own complaint.
func (s Script) Absent(dir string, env Env) []Call {
	return slices.DeleteFunc(s.Calls(), func(call Call) bool {
		_, err := LookPath(call.Name, dir, env)
		return err == nil
	})
}

// IsShellFailure reports whether an exit code is that of a command which could not run.
func IsShellFailure(code int) bool { return code == exitCannotRun || code == exitNotFound }

// ComplainedOf returns the first absent program that a shell's output says it could not run.
// A pipe or a negation hides that from the exit code, so only a doubtful call needs failed.
func ComplainedOf(absent []Call, output string, failed bool) string {
	for _, call := range absent {
		for _, complaint := range []string{"not found", "command not found", "No such file", "Permission denied"} {
			if (failed || !call.Doubtful) && strings.Contains(output, " "+call.Name+": "+complaint) {
				return call.Name
			}
		}
	}
	return ""
}
