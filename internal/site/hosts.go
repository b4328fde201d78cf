package site

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// parseHost takes a host as people type it: in any case or script, with or
// without a scheme, port and path. It may start with "*.".
func parseHost(typed string) (string, error) {
	address := strings.TrimSpace(typed)
	if ip, err := netip.ParseAddr(address); err == nil {
		return ip.String(), nil
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	wrong := fmt.Errorf("%q is not a host; write it like example.com, *.example.com or localhost", typed)
	parsed, err := url.Parse(address)
	if err != nil || parsed.User != nil {
		return "", wrong
	}
	if ip, err := netip.ParseAddr(parsed.Hostname()); err == nil {
		return ip.String(), nil
	}
	name, wildcard := strings.CutPrefix(strings.TrimSuffix(parsed.Hostname(), "."), "*.")
	if name, err = idna.New(idna.MapForLookup(), idna.VerifyDNSLength(true)).ToASCII(name); err != nil {
		return "", wrong
	}
	if wildcard {
		name = "*." + name
	}
	return name, nil
}

// OriginHost returns the host of an Origin header, without the port. It is
// empty if the header names no web page.
func OriginHost(origin string) string {
	parsed, err := url.Parse(origin)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(parsed.Hostname(), "."))
}

// Allows reports whether a page on this host may use the site's key.
func (s *Site) Allows(host string) bool {
	return slices.ContainsFunc(s.Hosts, func(allowed string) bool {
		suffix, wildcard := strings.CutPrefix(allowed, "*")
		return host == allowed || wildcard && strings.HasSuffix(host, suffix)
	})
}

// Loopback reports whether every host of the site is the visitor's own machine.
func (s Settings) Loopback() bool {
	return !slices.ContainsFunc(s.Hosts, func(host string) bool {
		ip, _ := netip.ParseAddr(host)
		return !ip.IsLoopback() && host != "localhost" && !strings.HasSuffix(host, ".localhost")
	})
}
