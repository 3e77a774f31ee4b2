package process

import (
	"slices"
	"strings"
)

// Env is a list of NAME=value pairs in which no name repeats.
type Env []string

// With returns a copy in which the pairs replace any of the same name.
func (e Env) With(pairs ...string) Env {
	merged := slices.Clone(e)
	for _, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		merged = append(merged.Without(name+"="), pair)
	}
	return merged
}

// Without returns a copy that lacks the pairs with a prefix.
func (e Env) Without(prefix string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(pair string) bool { return strings.HasPrefix(pair, prefix) })
}

// Get returns a variable's value, or nothing.
func (e Env) Get(name string) string {
	for _, pair := range e {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}
