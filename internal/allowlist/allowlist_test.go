package allowlist

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	hosts := []string{" Example.com. ", "example.com:8080", "*.pkg.test", "db:5432", "http://bad.test"}
	for host, want := range map[string]Grant{
		"example.com": {[]int{80, 443, 8080}, true}, "EXAMPLE.COM.": {[]int{80, 443, 8080}, true},
		"a.b.pkg.test": {[]int{80, 443}, false}, "db": {[]int{5432}, true},
		"pkg.test": {}, "apkg.test": {}, "a.example.com": {}, "example.com.evil.test": {}, "*.pkg.test": {}, ".pkg.test": {},
		"evil.test/.pkg.test": {}, "a.p\u212Ag.test": {}, "example.com:80": {}, "example.com\n": {}, "bad.test": {}, "": {},
	} {
		if got := Lookup(hosts, host); !slices.Equal(got.Ports, want.Ports) || got.Named != want.Named {
			t.Errorf("%q: got %v, want %v", host, got, want)
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	for _, text := range []string{"", "*", "https://a.test", "a.test/x", "a.*.test", "a.test:0", "a.test:65536", "a.test, b.test", "10.0.0.0/8", "::1"} {
		if err := Check([]string{"ok.test", text}); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "203.0.113.1 172.32.0.1 ::ffff:203.0.113.1 2001:db8::1",
		false: "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.255.255 192.168.0.1 255.255.255.255 " +
			":: ::1 fd00::1 fe80::1%eth0 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1",
	} {
		for text := range strings.FieldsSeq(addresses) {
			if IsPublic(netip.MustParseAddr(text)) != want {
				t.Errorf("%s: want %v", text, want)
			}
		}
	}
}

func FuzzLookup(f *testing.F) {
	f.Add("*.a.test:8080", "b.A.test.")
	f.Add("a.test", "a.test")
	f.Fuzz(func(t *testing.T, listed, host string) {
		grant := Lookup([]string{listed}, host)
		if len(grant.Ports) == 0 {
			t.Skip()
		}
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(listed)), ":")
		suffix, wildcard := strings.CutPrefix(strings.TrimSuffix(name, "."), "*")
		asked := strings.TrimSuffix(strings.ToLower(host), ".")
		if Check([]string{listed}) != nil || grant.Named == wildcard || (asked != suffix && (!wildcard || !strings.HasSuffix(asked, suffix))) {
			t.Errorf("%q grants %q %v", listed, host, grant)
		}
	})
}
