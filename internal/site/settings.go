package site

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/challenge"
)

// A Test is the fixed outcome of a site that exists for end-to-end tests.
type Test string

// The outcomes. A real site has neither.
const (
	TestPass Test = "pass"
	TestFail Test = "fail"
)

// Settings are the choices that an operator makes for a site. The zero value is the default.
type Settings struct {
	Hosts []string `json:"hosts"`
	// Kinds is empty for a site that takes the default mix.
	Kinds   []string `json:"kinds"`
	NoAudio bool     `json:"no_audio,omitzero"`
	// HelpURL is for people who can neither see nor hear a challenge.
	HelpURL string `json:"help_url,omitempty"`
	Test    Test   `json:"test,omitempty"`
	// Mode is [Auto], or empty for a puzzle every time.
	Mode      string    `json:"mode,omitempty"`
	Emergency Emergency `json:"emergency,omitzero"`
}

// Auto is the mode in which work alone earns a pass, unless the network misbehaves.
const Auto = "auto"

// An Emergency puts a site in auto mode for a time. The last one stays on record.
type Emergency struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	By    string    `json:"by"`
}

// Automatic reports whether the site is in auto mode.
func (s Settings) Automatic(now time.Time) bool {
	return s.Mode == Auto || now.Before(s.Emergency.Until)
}

// Configure checks settings as they were typed, and gives them to the site.
func (s *Site) Configure(settings Settings) error {
	var hosts []string
	for _, typed := range settings.Hosts {
		host, err := parseHost(typed)
		if err != nil {
			return err
		}
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	switch {
	case len(hosts) == 0:
		return errors.New("a site needs a host, such as --host example.com")
	case settings.HelpURL != "" && !isLink(settings.HelpURL):
		return fmt.Errorf("%q is no help link; start it with https://, mailto: or tel:", settings.HelpURL) //nolint:revive,staticcheck // the colon is part of the scheme
	case settings.Mode != "" && settings.Mode != Auto:
		return fmt.Errorf("--mode takes puzzle or auto, not %q", settings.Mode)
	case !slices.Contains([]Test{"", TestPass, TestFail}, settings.Test):
		return fmt.Errorf("--test takes pass or fail, not %q", settings.Test)
	}
	s.Settings, s.Hosts = settings, hosts
	return nil
}

// isLink keeps out schemes that run code, because the widget puts the link in other people's pages.
func isLink(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host+parsed.Opaque != "" && slices.Contains([]string{"https", "http", "mailto", "tel"}, parsed.Scheme)
}

// OptIn reports whether a kind joins the mix only when it is named. Two-tone
// pictures are slow for people, and hard for some.
func OptIn(kind string) bool { return weak(kind) || kind == "mooney" || kind == "dots" }

// weak reports whether a held-out solver passes over 5% of a kind, by the audit in
// docs/security.md. Bots skip to the weakest kind, so one of these would lower the whole mix.
func weak(kind string) bool { return kind == "grid" }

// Takes reports whether the site's visitors may be given this kind. Naming
// other kinds does not take audio away. configured are those in the home's settings.
func (s Settings) Takes(kind string, configured ...string) bool {
	switch {
	case kind == challenge.Audio:
		return !s.NoAudio
	case len(s.Kinds) > 0:
		return slices.Contains(s.Kinds, kind)
	default:
		// A site that only this machine can reach has nothing to guard.
		return !OptIn(kind) || slices.Contains(configured, kind) || weak(kind) && s.Loopback()
	}
}

// Gets reports whether the site's visitors may be given a batch.
func (s *Site) Gets(m *batch.Manifest, configured ...string) bool {
	return s.Takes(m.Kind, configured...) && (!m.Starter || s.Loopback())
}

// Wanted reports whether a kind is worth keeping in stock. Audio and the opt-in
// kinds are, only while a site takes them.
func Wanted(sites []*Site, kind string) bool {
	return kind != challenge.Audio && !OptIn(kind) || slices.ContainsFunc(sites, func(s *Site) bool { return s.Test == "" && s.Takes(kind) })
}
