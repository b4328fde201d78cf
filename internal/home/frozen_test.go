package home_test

import (
	"log/slog"
	"os"
	"testing"
	"time"

	"gestalt/internal/gate"
	"gestalt/internal/gate/gatetest"
	"gestalt/internal/must"
	"gestalt/internal/state/statetest"
)

// testdata/v1 is a home as format 1 wrote it, with one site and a batch of three
// challenges, of which one was issued. It must never be changed.
func TestAHomeOfFormatOneOpensWhole(t *testing.T) {
	dir := t.TempDir()
	must.Do(os.CopyFS(dir, os.DirFS("testdata/v1")))
	d := statetest.Open(t, dir)
	c := gatetest.Client{
		Transport: gatetest.Direct{Handler: gate.New(gate.Config{State: d.State, Routes: gate.All, Now: time.Now, Log: slog.Default()})},
		Header:    gatetest.From("https://example.com"),
		Sitekey:   "gk_GLFRYUEAOIALIVKX73BBAD52GK",
		Secret:    "gs_QNQ3VMTIGG76XVQQKV6DEC2ZROFROC7MCSYJVLTC4Z7HKPM7NCJW",
	}
	solve := func() bool { return c.Verify(c.Answer(c.Challenge().Token, statetest.Answer).Response).Success }
	if got := [3]bool{solve(), solve(), solve()}; got != [3]bool{true, true, false} {
		t.Errorf("solves: %v", got)
	}
	if d.Publish("text", 1); !solve() {
		t.Error("its keys cannot publish")
	}
}
