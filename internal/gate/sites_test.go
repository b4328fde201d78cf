package gate_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"gestalt/internal/gate"
	"gestalt/internal/gate/gatetest"
	"gestalt/internal/must"
	"gestalt/internal/site"
)

// on returns the world as the pages of a new site see it.
func (w world) on(settings site.Settings) world {
	settings.Hosts = []string{"auth.example.com"}
	w.Sitekey, w.Secret = w.AddSiteWith(settings)
	return w
}

func (w world) audio() gatetest.Reply {
	return w.Post("/v1/challenge", map[string]any{"sitekey": w.Sitekey, "kind": "audio"})
}

func TestAudioIsGivenOnlyOnRequestAndCanBeTurnedOff(t *testing.T) {
	w := newWorld(t, 1)
	w.Publish("audio", 5)
	expect(t, "on offer", w.Challenge().Audio, true)
	dry := w.Challenge()
	expect(t, "with no pictures left", fmt.Sprint(dry.Error, dry.Audio), "pool-emptytrue")

	heard := w.on(site.Settings{Kinds: []string{"text"}}).audio()
	request, sound := httptest.NewRequestWithContext(t.Context(), http.MethodGet, heard.URL, nil), httptest.NewRecorder()
	request.Header.Set("Range", "bytes=0-1")
	w.Transport.(gatetest.Direct).ServeHTTP(sound, request)
	expect(t, "the sound", fmt.Sprint(sound.Code, " ", sound.Header().Get("Content-Type")), "206 audio/mpeg")
	expect(t, "its answer", w.Answer(heard.Token, right).Success, true)

	off := w.on(site.Settings{NoAudio: true, HelpURL: "mailto:help@example.com"}).audio()
	expect(t, "turned off", fmt.Sprint(off.Status, " ", off.Error, off.Audio, off.Help), "403 audio-offfalsemailto:help@example.com")
}

func TestOptInKindsMustBeNamed(t *testing.T) {
	w := newWorld(t, 0)
	w.Publish("mooney", 5)
	expect(t, "by default", w.Challenge().Error, "pool-empty")
	expect(t, "by the site", w.on(site.Settings{Kinds: []string{"mooney"}}).Challenge().Kind, "mooney")
	w.config.Kinds = []string{"mooney"}
	expect(t, "by the settings", w.started().Challenge().Kind, "mooney")
}

func TestAWeakKindIsLeftOutOfARealSitesMix(t *testing.T) {
	w := newWorld(t, 0)
	w.Publish("grid", 5)
	expect(t, "by default", w.Challenge().Error, "pool-empty")
	expect(t, "by the site", w.on(site.Settings{Kinds: []string{"grid"}}).Challenge().Kind, "grid")
	expect(t, "on this machine", site.Settings{Hosts: []string{"localhost"}}.Takes("grid"), true)
}

func TestTestSitesHaveAFixedOutcomeAndOpenNoOtherSite(t *testing.T) {
	w := newWorld(t, 0)
	passing, failing := w.on(site.Settings{Test: site.TestPass}), w.on(site.Settings{Test: site.TestFail})
	pass := passing.Challenge().Response
	expect(t, "at a real site", w.Verify(pass).Success, false)
	expect(t, "at its own", passing.Verify(pass).Success, true)
	expect(t, "again", passing.Verify(pass).Success, false)
	expect(t, "a stand-in, at a test site", passing.Verify("XXXX.DUMMY.TOKEN.XXXX").Success, true)
	expect(t, "a stand-in, at a real site", w.Verify("XXXX.DUMMY.TOKEN.XXXX").Success, false)
	expect(t, "a failing site", fmt.Sprint(failing.Verify(failing.Challenge().Response).Codes), "[invalid-input-response]")
	w.Sitekey, w.Secret = "1x00000000000000000000AA", "1x0000000000000000000000000000000AA"
	expect(t, "a vendor's test keys", fmt.Sprint(w.Challenge().Error, w.Verify(pass).Codes), "invalid-sitekey[invalid-input-secret]")
}

func TestAnOperatorsPassWorksOnceAtItsSiteUntilItExpires(t *testing.T) {
	w := newWorld(t, 0)
	voucher := func() string { return must.Get(gate.Voucher(w.State, w.Sitekey, time.Now().Add(time.Hour))) }
	exchange := func(w world, voucher string) string {
		return w.Post("/v1/challenge", map[string]any{"sitekey": w.Sitekey, "pass": voucher}).Response
	}
	used, late := voucher(), voucher()
	expect(t, "at another site", exchange(w.on(site.Settings{}), used), "")
	expect(t, "as a pass", w.Verify(used).Success, false)
	first, second := exchange(w, used), exchange(w, used)
	expect(t, "its passes", fmt.Sprint(w.Verify(first).Success, w.Verify(second).Success), "true false")
	expect(t, "afterwards", exchange(w, used), "")
	w.wait(time.Hour)
	expect(t, "too late", exchange(w, late), "")
}
