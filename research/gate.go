package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gestalt/generator/text"
	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/internal/home"
	"gestalt/internal/site"
	"gestalt/internal/state/statetest"
	"gestalt/internal/store"
)

// Filler batches draw on so many bundles of a text's size. Real ones have a bundle for
// each challenge, but the gate keeps none in memory, so it cannot tell.
const fillerBundles, fillerSize = 2000, 8800

// The pool counts as full to its end, so that no work is due.
const gateSettings = "trusted_proxies = ['127.0.0.1']\nrefill.low = 1\nrefill.most = 1\n"

// A gateBench runs a build of Gestalt on homes of filler.
type gateBench struct {
	program, dir string
	filler       []challenge.Challenge
	homes        []*home.Home
}

// An unflushed store writes pages without waiting for the disk. The bundles are there already.
type unflushed struct {
	store.Store
	dir string
}

func (u unflushed) Put(_ context.Context, key string, data []byte) error {
	if strings.HasPrefix(key, store.Public) {
		return nil
	}
	return writeFile(filepath.Join(u.dir, "store", key), data)
}

func writeFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

func (b *gateBench) publish(ctx context.Context, h *home.Home, batches, count int) error {
	key, err := h.GeneratorKey(ctx)
	for ; batches > 0 && err == nil; batches-- {
		m := &batch.Manifest{ID: batch.NewID("text", time.Now()), Kind: "text", Created: time.Now(), Epoch: h.Ledger.Epoch()}
		err = batch.Publish(ctx, unflushed{h.Store, h.Dir}, key.Signing(), m, 0, func(yield func(challenge.Challenge, error) bool) {
			for i := 0; i < count && yield(b.filler[(batches*count+i)%fillerBundles], nil); i++ { //nolint:revive // yield does the work
			}
		})
	}
	return errors.Join(err, h.Announce(ctx))
}

// gate returns `gestalt serve` on a new home that has so many batches of count.
func (b *gateBench) gate(ctx context.Context, name, limits string, batches, count int) (*contender, error) {
	dir := filepath.Join(b.dir, fmt.Sprint(len(b.homes)))
	if err := errors.Join(home.Init(ctx, dir, home.Config{}), writeFile(filepath.Join(dir, "gestalt.toml"), []byte(gateSettings))); err != nil {
		return nil, err
	}
	for _, c := range b.filler {
		if err := writeFile(filepath.Join(dir, "store", store.Public, c.File), c.Bundle); err != nil {
			return nil, err
		}
	}
	h, err := home.Open(ctx, dir, home.Config{})
	if err != nil {
		return nil, err
	}
	b.homes = append(b.homes, h)
	s, secret, err := site.New("bench", site.Settings{Hosts: []string{"example.com"}})
	if err != nil {
		return nil, err
	}
	server := exec.CommandContext(ctx, b.program, "serve", "--home", dir, "--listen", "127.0.0.1:0", "--no-refill")
	server.Env = append(os.Environ(), "GESTALT_LIMITS="+limits)
	return &contender{name: name, sitekey: s.Sitekey, secret: secret, server: server}, errors.Join(s.Create(ctx, h.Store), b.publish(ctx, h, batches, count))
}

func (b *gateBench) besidePeers(ctx context.Context, rounds int) error {
	const solves = 2000
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var all []*contender
	for _, name := range slices.Sorted(maps.Keys(peerGates())) {
		all = append(all, &contender{name: name, server: exec.CommandContext(ctx, self, "bench", "peer", name)})
	}
	peers := len(all)
	for _, limits := range []string{"off", "on"} {
		c, err := b.gate(ctx, "Gestalt, quotas "+limits, limits, 1, rounds*solves+1000)
		if err != nil {
			return err
		}
		all = append(all, c)
	}
	return race(ctx, "Issue, fetch and answer over HTTP", rounds, solves, peers, all...)
}

func (b *gateBench) byPoolSize(ctx context.Context, rounds int) error {
	const solves = 1000
	small, err := b.gate(ctx, "1,000", "off", 1, 1)
	if err != nil {
		return err
	}
	h := b.homes[len(b.homes)-1]
	small.before = func() error {
		defer time.Sleep(2 * h.Poll())
		return b.publish(ctx, h, 1, solves)
	}
	whole, wholeErr := b.gate(ctx, "1,000,000 in one batch", "off", 1, 1_000_000)
	split, err := b.gate(ctx, "1,000,000 in batches of 500", "off", 2000, 500)
	if err := errors.Join(wholeErr, err); err != nil {
		return err
	}
	return race(ctx, "By the size of the pool", rounds, solves, 1, small, whole, split)
}

// byRoute times each route with one client, so that none waits for another.
func (b *gateBench) byRoute(ctx context.Context, _ int) error {
	const visits = 300
	c, err := b.gate(ctx, "Gestalt", "on", 1, 4*visits)
	if err != nil {
		return err
	}
	defer c.stop()
	if err := c.start(ctx); err != nil {
		return err
	}
	client, err := c.dial(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	var reply struct{ Token, URL, Response string }
	times := map[string][]time.Duration{}
	call := func(route, rest, body string) {
		started, got := time.Now(), []byte(nil)
		if method, path, _ := strings.Cut(route, " "); err == nil {
			got, err = client.call(method, path+rest, body)
		}
		if times[route] = append(times[route], time.Since(started)); err == nil && strings.HasPrefix(route, "POST") {
			err = json.Unmarshal(got, &reply, json.MatchCaseInsensitiveNames(true))
		}
	}
	for i := 0; i < visits && err == nil; i++ {
		client.visitor = fmt.Sprintf("2001:%x::1", i)
		call("GET /healthz", "", "")
		call("GET /api.js", "", "")
		call("POST /v1/challenge", "", `{"sitekey":"`+c.sitekey+`"}`)
		call("GET /c/", path.Base(reply.URL), "")
		call("POST /v1/renew", "", `{"token":"`+reply.Token+`"}`)
		call("POST /v1/answer", "", `{"token":"`+reply.Token+`","answer":"`+statetest.Answer+`"}`)
		if call("POST /siteverify", "?secret="+c.secret+"&response="+reply.Response, ""); err == nil && !bytes.Contains(client.body.Bytes(), []byte(`"success":true`)) {
			err = fmt.Errorf("a good pass got %s", &client.body)
		}
	}
	table("Each route, with one client", "route", "median", "p99")
	for _, route := range slices.Sorted(maps.Keys(times)) {
		row(route, quantile(times[route], 0.5).Round(10*time.Microsecond), quantile(times[route], 0.99).Round(10*time.Microsecond))
	}
	return err
}

// onFiller runs one of the gate's benchmarks.
func (b *benchmark) onFiller(part func(*gateBench, context.Context, int) error) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		g := &gateBench{program: b.program}
		if g.dir, err = os.MkdirTemp(b.dir, "gate"); err != nil {
			return err
		}
		for range fillerBundles {
			bundle := make([]byte, fillerSize)
			rand.Read(bundle)
			g.filler = append(g.filler, challenge.New(text.Question(), challenge.Answer{Typed: statetest.Answer}, bundle, ".jpg"))
		}
		err = part(g, ctx, b.rounds)
		for _, h := range g.homes {
			err = errors.Join(err, h.Close())
		}
		return err
	}
}
