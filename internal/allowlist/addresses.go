package allowlist

import (
	"net/netip"
	"slices"
)

// PrivateIPv4 are the ranges that are not the internet.
var PrivateIPv4 = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("10.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // Shared address space, used for pods.
	netip.MustParsePrefix("127.0.0.0/8"),
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's platform address.
	netip.MustParsePrefix("169.254.0.0/16"),
	netip.MustParsePrefix("172.16.0.0/12"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("192.168.0.0/16"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("224.0.0.0/3"), // Multicast and reserved, the latter used for pods too.
}

// PublicIPv6 is global unicast.
var PublicIPv6 = netip.MustParsePrefix("2000::/3")

// tunnelledIPv4 are 6to4 and Teredo, whose addresses can stand for private IPv4 ones.
var tunnelledIPv4 = []netip.Prefix{netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("2001::/32")}

// IsPublic reports whether an address is on the internet.
func IsPublic(address netip.Addr) bool {
	if address = address.Unmap(); address.Is4() {
		return !InRanges(PrivateIPv4, address)
	}
	return PublicIPv6.Contains(address) && !InRanges(tunnelledIPv4, address)
}

// InRanges reports whether any of the ranges holds the address.
func InRanges(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(prefix netip.Prefix) bool { return prefix.Contains(address.Unmap()) })
}
