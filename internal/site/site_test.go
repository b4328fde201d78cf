package site

import "testing"

func TestHostsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"Example.COM": "example.com", " https://example.com:8443/sign-up ": "example.com", "example.com.": "example.com",
		"localhost:3000": "localhost", "*.example.com": "*.example.com", "bücher.example": "xn--bcher-kva.example",
		"::1": "::1", "[::1]:8080": "::1", "127.0.0.1": "127.0.0.1",
		"": "", "*": "", "a b": "", "me@example.com": "", "ex*.com": "", "<script>": "", "a..b": "",
	} {
		if got, err := parseHost(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", typed, got, err)
		}
	}
}

func TestAWildcardTakesSubdomainsOnly(t *testing.T) {
	s := Site{Hosts: []string{"*.example.com"}}
	for host, want := range map[string]bool{"a.example.com": true, "a.b.example.com": true, "example.com": false, "badexample.com": false, "": false} {
		if s.Allows(host) != want {
			t.Errorf("%q: want %v", host, want)
		}
	}
}
