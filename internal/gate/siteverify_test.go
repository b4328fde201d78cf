package gate_test

import (
	"fmt"
	"testing"
	"time"

	"gestalt/internal/gate/gatetest"
	"gestalt/internal/must"
	"gestalt/internal/site"
)

func TestFiftyParallelVerifiesGiveOneSuccess(t *testing.T) {
	w := newWorld(t, 1)
	pass := w.pass()
	expect(t, "successes", w.successes(t, func(w world) gatetest.Reply { return w.Verify(pass) }), 1)
}

func TestEveryPathTakesEveryEncoding(t *testing.T) {
	w := newWorld(t, 12)
	part := "--b\r\nContent-Disposition: form-data; name=%q\r\n\r\n%%s\r\n"
	for path, replayed := range map[string]string{
		"/siteverify": "already-seen-response", "/recaptcha/api/siteverify": "timeout-or-duplicate", "/turnstile/v0/siteverify": "timeout-or-duplicate",
	} {
		for contentType, format := range map[string]string{
			"":                                  "?secret=%s&response=%s",
			"application/x-www-form-urlencoded": "secret=%s&response=%s&remoteip=None",
			"application/json; charset=utf-8":   `{"secret":%q,"response":%q,"remoteip":null}`,
			"multipart/form-data; boundary=b":   fmt.Sprintf(part+part+"--b--\r\n", "secret", "response"),
		} {
			pass := w.pass()
			expect(t, "the pass fits every client", 100 <= len(pass) && len(pass) <= 2048, true)
			send := func() gatetest.Reply {
				if contentType == "" {
					return w.Send("GET", path+fmt.Sprintf(format, w.Secret, pass), "", "")
				}
				return w.Send("POST", path, contentType, fmt.Sprintf(format, w.Secret, pass))
			}
			first, second := send(), send()
			expect(t, path+" "+contentType, fmt.Sprint(first.Success, first.Codes != nil, " ", first.Hostname), "true true auth.example.com")
			expect(t, "challenge_ts is now", time.Since(must.Get(time.Parse(time.RFC3339, first.Solved))) < time.Minute, true)
			expect(t, "replay", fmt.Sprint(second.Status, second.Success, second.Codes), "200 false ["+replayed+"]")
		}
	}
}

func TestARefusalDoesNotSpendThePass(t *testing.T) {
	w := newWorld(t, 1)
	pass := w.pass()
	otherKey, otherSecret := w.AddSite("auth.example.com")
	for want, fields := range map[string]map[string]any{
		"missing-input-secret":    {"response": pass},
		"invalid-input-secret":    {"response": pass, "secret": "wrong"},
		"missing-input-response":  {"secret": w.Secret},
		"invalid-input-response":  {"response": pass, "secret": otherSecret},
		"sitekey-secret-mismatch": {"response": pass, "secret": w.Secret, "sitekey": otherKey},
		"bad-request":             {"response": 7},
	} {
		reply := w.Post("/siteverify", fields)
		expect(t, want, fmt.Sprint(reply.Status, reply.Success, reply.Codes), "200 false ["+want+"]")
	}
	expect(t, "the pass", w.Verify(pass).Success, true)
}

func TestAPassLapses(t *testing.T) {
	w := newWorld(t, 1)
	pass := w.pass()
	w.wait(2 * time.Minute)
	expect(t, "codes", fmt.Sprint(w.Verify(pass).Codes), "[timeout-or-duplicate]")
}

func TestOnlyTheFirstIdempotencyKeyMayRetry(t *testing.T) {
	w := newWorld(t, 1)
	pass := w.pass()
	for i, key := range []string{"first", "first", "second", ""} {
		reply := w.Post("/turnstile/v0/siteverify", map[string]any{"secret": w.Secret, "response": pass, "idempotency_key": key})
		expect(t, key, reply.Success, i < 2)
	}
}

func TestARotatedSecretWorksForItsGrace(t *testing.T) {
	w := newWorld(t, 3)
	sites, _, err := site.List(t.Context(), w.Store)
	must.Do(err)
	rotated := w
	rotated.Secret = sites[0].Rotate(time.Now(), time.Hour)
	must.Do(sites[0].Save(t.Context(), w.Store))
	must.Do(w.Announce(t.Context()))
	expect(t, "old, at once", w.Verify(w.pass()).Success, true)
	w.wait(time.Hour)
	expect(t, "old, later", w.Verify(w.pass()).Success, false)
	expect(t, "new", rotated.Verify(w.pass()).Success, true)
}
