package workspace

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	shellStart  = regexp.MustCompile(`^(~(/|$)|\$\{|\$[A-Z_]+(/|$))`)
	windowsPath = regexp.MustCompile(`[[:alnum:].]\\[[:alnum:]]`)
	// Braces are matched against clean names under one folder.
	uncleanChoice = regexp.MustCompile(`^\{([^}]*,)?/|\{([^}]*,)?(\.\.?/| )|\{[^}]*/(,|\}$)`)
)

// CheckPath refuses spellings that name no file that was meant, since a check that
// nothing is there, or that nothing changed there, could then never fail.
func CheckPath(path string) error {
	switch {
	case path != strings.TrimSpace(path) || strings.ContainsRune(path, 0):
		return fmt.Errorf("%q has white space at one end, or a NUL byte; remove it", path)
	case shellStart.MatchString(path):
		return fmt.Errorf("%q is not expanded by a shell; write it in full, or relative to the workdir", path)
	case windowsPath.MatchString(path):
		return fmt.Errorf("%q has a backslash between names; write /", path)
	}
	return nil
}

// CheckGlobs reports the first pattern that is malformed or could never match.
func CheckGlobs(patterns ...string) error {
	for _, pattern := range patterns {
		switch err := CheckPath(pattern); {
		case err != nil:
			return err
		case !doublestar.ValidatePattern(pattern):
			return fmt.Errorf("%q is not a valid glob; put a backslash before a literal [ or {", pattern)
		case strings.HasPrefix(pattern, "!"):
			return fmt.Errorf("%q: a glob cannot be negated; use except, or put a backslash before a ! that is part of a name", pattern)
		case uncleanChoice.MatchString(pattern):
			return fmt.Errorf("%q has a choice that can never match; list each path on its own", pattern)
		}
	}
	return nil
}
