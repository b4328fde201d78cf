package gate_test

import (
	"database/sql"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/gate/gatetest"
	"gestalt/internal/must"
)

func TestEachChallengeIsIssuedOnceAndThenThePoolIsDry(t *testing.T) {
	w := newWorld(t, 200)
	w.Publish("text", 70)
	w.Publish("style", 30)
	var issued sync.Map
	var visitors sync.WaitGroup
	counts := make([]int, 8)
	instances := []world{w, w.another(t)}
	for i := range counts {
		visitors.Go(func() {
			for reply := instances[i%2].Challenge(); reply.Status == http.StatusOK; reply = instances[i%2].Challenge() {
				if _, twice := issued.LoadOrStore(reply.URL, true); twice {
					t.Errorf("%s was issued twice", reply.URL)
				}
				counts[i]++
			}
		})
	}
	visitors.Wait()
	total := 0
	for _, count := range counts {
		total += count
	}
	expect(t, "issued", total, 300)
	dry := w.Challenge()
	expect(t, "status", dry.Status, http.StatusServiceUnavailable)
	expect(t, "error", dry.Error, "pool-empty")
	expect(t, "Retry-After", dry.Header.Get("Retry-After"), "10")
	w.Publish("text", 1)
	expect(t, "after a new batch", w.Challenge().Status, http.StatusOK)
}

func TestAbandonedChallengesLeaveNothingInTheLedger(t *testing.T) {
	w := newWorld(t, 1000)
	for range 1000 {
		expect(t, "status", w.Challenge().Status, http.StatusOK)
	}
	db := must.Get(sql.Open("sqlite", filepath.Join(w.Dir, "ledger", "ledger.db")))
	defer db.Close()
	var rows int
	must.Do(db.QueryRowContext(t.Context(), "SELECT (SELECT count(*) FROM claims) + (SELECT count(*) FROM counters)").Scan(&rows))
	expect(t, "rows besides the revision and the batch's counter", rows-2, 0)
}

func TestBadRequestsGetAnErrorAndAMessage(t *testing.T) {
	w := newWorld(t, 1)
	valid := `{"sitekey":"` + w.Sitekey + `"`
	for _, c := range []struct {
		method, path, origin, body, want string
		status                           int
	}{
		{"POST", "/v1/challenge", "https://auth.example.com", `{"sitekey":"other"}`, "invalid-sitekey", 403},
		{"POST", "/v1/challenge", "https://auth.example.com.evil.example", valid + "}", "invalid-origin", 403},
		{"POST", "/v1/challenge", "null", valid + "}", "invalid-origin", 403},
		{"POST", "/v1/challenge", "", valid + "}", "invalid-origin", 403},
		{"POST", "/v1/challenge", "https://auth.example.com", valid + `,"kind":"text"}`, "bad-request", 400},
		{"POST", "/v1/challenge", "https://auth.example.com", valid + `,"kind":"audio"}`, "pool-empty", 503},
		{"POST", "/v1/challenge", "https://auth.example.com", valid, "bad-request", 400},
		{"POST", "/v1/answer", "", `{"token":"x","answer":7}`, "bad-request", 400},
		{"POST", "/v1/answer", "", `{"token":"` + strings.Repeat("x", 20_000) + `"}`, "too-large", 413},
		{"GET", "/v1/challenge", "", "", "method-not-allowed", 405},
		{"GET", "/c/..%2Fprivate%2Fsites", "", "", "not-found", 404},
		{"GET", "/c/" + strings.Repeat("0", 64) + ".jpg", "", "", "not-found", 404},
		{"GET", "/private/manifests/", "", "", "not-found", 404},
	} {
		w.Header = gatetest.From(c.origin)
		reply := w.Send(c.method, c.path, "text/plain", c.body)
		if reply.Status != c.status || reply.Error != c.want || reply.Message == "" {
			t.Errorf("%s from %q: got %d %s, want %d %s", c.path, c.origin, reply.Status, reply.Error, c.status, c.want)
		}
	}
	w.Header = gatetest.From("https://AUTH.example.com")
	expect(t, "the one challenge is still there", w.Challenge().Status, http.StatusOK)
}

func TestStarterPicturesReachOnlyLoopbackSites(t *testing.T) {
	w := newWorld(t, 0)
	w.Publish("style", 10, func(m *batch.Manifest) { m.Starter = true })
	w.Header = gatetest.From("http://localhost:3000")
	w.Sitekey, _ = w.AddSite("localhost", "127.0.0.1", "[::1]")
	expect(t, "all loopback", w.Challenge().Kind, "style")
	expect(t, "all loopback, from a lease", w.Challenge().Kind, "style")
	w.Sitekey, _ = w.AddSite("localhost", "example.com")
	expect(t, "one public host", w.Challenge().Error, "pool-empty")
}

func TestRetiringStopsABatchAndItsTokens(t *testing.T) {
	w := newWorld(t, 0)
	m := w.Publish("text", 100)
	var token string
	for range 10 { // so that a lease is in hand
		token = w.Challenge().Token
	}
	must.Do(w.Retire(t.Context(), m.ID))
	w.wait(time.Second)
	expect(t, "challenge", w.Challenge().Error, "pool-empty")
	expect(t, "answer", w.Answer(token, right).Error, "expired")
}

func TestALostLedgerVoidsBatchesAndTokens(t *testing.T) {
	w := newWorld(t, 10)
	token, pass := w.Challenge().Token, w.pass()
	must.Do(os.RemoveAll(filepath.Join(w.Dir, "ledger")))
	w = w.another(t)
	expect(t, "challenge", w.Challenge().Error, "pool-empty")
	expect(t, "answer", w.Answer(token, right).Error, "invalid-token")
	expect(t, "verify", w.Verify(pass).Success, false)
}

func TestAChangedBatchIsNotServed(t *testing.T) {
	replace := func(old, text string) func(string) {
		return func(path string) {
			must.Do(os.WriteFile(path, []byte(strings.Replace(string(must.Get(os.ReadFile(path))), old, text, 1)), 0o600))
		}
	}
	for name, c := range map[string]struct {
		manifest bool
		change   func(path string)
	}{
		"a manifest's count":       {true, replace(`"count":130`, `"count":131`)},
		"a manifest's spacing":     {true, replace(`{"signature"`, `{ "signature"`)},
		"a manifest's name":        {true, func(path string) { must.Do(os.Rename(path, strings.Replace(path, "text-", "copy-", 1))) }},
		"the last page's answer":   {false, replace(right, "ZZZ")},
		"the last page's presence": {false, func(path string) { must.Do(os.Remove(path)) }},
	} {
		w := newWorld(t, 0)
		m := w.Publish("text", 130)
		path := "batches/" + m.ID + "/" + m.Pages[2] + ".jsonl"
		if c.manifest {
			path = "manifests/" + m.ID + ".json"
		}
		c.change(filepath.Join(w.Dir, "store", "private", path))
		expect(t, name, w.Challenge().Error, "pool-empty")
		w.Publish("text", 1)
		expect(t, name+", beside a good batch", w.Challenge().Status, http.StatusOK)
	}
}

func TestBundlesTakeRangesAndAreChecked(t *testing.T) {
	w := newWorld(t, 1)
	challenge := w.Challenge()
	get := func(span string) (int, string) {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, challenge.URL, nil)
		request.Header.Set("Range", span)
		response := must.Get(w.Transport.RoundTrip(request))
		defer response.Body.Close()
		if response.StatusCode < 300 {
			expect(t, "Cache-Control", response.Header.Get("Cache-Control"), "public, max-age=31536000, immutable")
		}
		return response.StatusCode, string(must.Get(io.ReadAll(response.Body)))
	}
	status, start := get("bytes=0-1")
	expect(t, "status", status, http.StatusPartialContent)
	_, whole := get("")
	expect(t, "whole", whole, string(must.Get(fs.ReadFile(os.DirFS(w.Dir), "store"+challenge.URL))))
	expect(t, "range", start, whole[:2])
	expect(t, "the challenge is unspent", w.Answer(challenge.Token, right).Success, true)

	must.Do(os.WriteFile(filepath.Join(w.Dir, "store", challenge.URL), []byte("changed"), 0o600))
	status, _ = get("")
	expect(t, "a changed bundle", status, http.StatusNotFound)
}
