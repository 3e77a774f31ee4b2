// Package allowlist matches destinations against a task's or a grader's hosts.
package allowlist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// entryForm comes before lowering the case, which turns some other letters into ASCII.
var entryForm = regexp.MustCompile(`^(\*\.)?((?:[\w-]+\.)*[\w-]+)\.?(?::([0-9]{1,5}))?$`)

type entry struct {
	wildcard bool
	host     string
	ports    []int
}

func parse(text string) (entry, error) {
	parts := entryForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return entry{}, fmt.Errorf("hosts: %q is not a host name; write example.com, *.example.com or example.com:8080, with no scheme or path", text)
	}
	parsed := entry{wildcard: parts[1] != "", host: strings.ToLower(parts[2]), ports: []int{80, 443}}
	if parts[3] != "" {
		port, _ := strconv.Atoi(parts[3]) // The form allows only digits.
		if port < 1 || port > 65535 {
			return entry{}, fmt.Errorf("hosts: the port of %q is not between 1 and 65535", text)
		}
		parsed.ports = []int{port}
	}
	return parsed, nil
}

// Check reports the first entry that is not a host name.
func Check(hosts []string) error {
	for _, text := range hosts {
		if _, err := parse(text); err != nil {
			return err
		}
	}
	return nil
}

// Grant is what an allowlist says of one host.
type Grant struct {
	Ports []int
	// Named is true when the host is listed itself, and not only through a wildcard.
	Named bool
}

// Lookup returns the grant for a host, which has no ports if the host is not allowed.
func Lookup(hosts []string, host string) Grant {
	var grant Grant
	asked, err := parse(host)
	if err != nil || asked.wildcard || strings.Contains(host, ":") || host != strings.TrimSpace(host) {
		return grant
	}
	for _, text := range hosts {
		listed, err := parse(text)
		named := err == nil && !listed.wildcard && listed.host == asked.host
		if named || (listed.wildcard && strings.HasSuffix(asked.host, "."+listed.host)) {
			grant.Ports, grant.Named = append(grant.Ports, listed.ports...), grant.Named || named
		}
	}
	slices.Sort(grant.Ports)
	grant.Ports = slices.Compact(grant.Ports)
	return grant
}
