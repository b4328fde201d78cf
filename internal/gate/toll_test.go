package gate_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gestalt/internal/gate"
	"gestalt/internal/gate/gatetest"
	"gestalt/internal/ledger/ledgertest"
	"gestalt/internal/must"
	"gestalt/internal/quota"
	"gestalt/internal/site"
	"gestalt/internal/state"
)

// limitedWorld has the default quotas, and a proxy at 10.0.0.1.
func limitedWorld(t *testing.T, challenges int) world {
	w := newWorld(t, challenges)
	w.config = gate.Config{Marks: state.Marks{Least: 30, Most: 30}, Proxies: quota.Proxies{netip.MustParsePrefix("10.0.0.1/32")}}
	return w.started().from("192.0.2.1")
}

func (w world) from(address string) world {
	w.Address = address
	return w
}

func (w world) ask() gatetest.Reply { return w.ChallengeWith(quota.Work{}) }

func (w world) skip(t *testing.T, n int) {
	t.Helper()
	for range n {
		expect(t, "a challenge to skip", w.Challenge().Status, http.StatusOK)
	}
}

// owe charges the world's address for unsolved challenges, without the work that they would take.
func (w world) owe(n int) {
	meter := quota.Meter{Ledger: w.Ledger, Secrets: w.Keys.Tokens, Now: w.config.Now}
	account := must.Get(meter.Open(w.ctx, netip.MustParseAddr(w.Address)))
	_, _, err := account.Charge(w.ctx, quota.Price(n)*quota.Picture)
	must.Do(err)
}

func TestTheFirstFewAreFreeThenWorkRisesThenComes429(t *testing.T) {
	w := limitedWorld(t, 60)
	for range 5 {
		expect(t, "a free one", w.ask().Status, http.StatusOK)
	}
	asked := w.ask()
	expect(t, "the sixth", fmt.Sprint(asked.Status, " ", asked.Error, asked.Bits), "428 work-required14")
	expect(t, "after its work", w.ChallengeWith(quota.Solve(asked.Ticket, asked.Bits)).Status, http.StatusOK)
	w.owe(23)
	expect(t, "the thirtieth", w.ask().Bits, 21)
	w.owe(1)
	refused := w.ask()
	wait := time.Duration(must.Get(strconv.Atoi(refused.Header.Get("Retry-After")))) * time.Second
	expect(t, "the next", fmt.Sprint(refused.Status, " ", refused.Error, wait > 59*time.Minute), "429 rate-limitedtrue")
	expect(t, "a neighbour", w.from("192.0.2.2").ask().Status, http.StatusOK)
	w.wait(wait)
	expect(t, "after Retry-After", w.ask().Status == http.StatusTooManyRequests, false)
}

func TestParallelRequestsOverTwoGatesGetNoMoreThanTheFreeOnes(t *testing.T) {
	w := limitedWorld(t, 100)
	instances := []world{w, w.another(t)}
	var issued atomic.Int32
	var calls sync.WaitGroup
	for i := range 60 {
		calls.Go(func() {
			if instances[i%2].ask().Status == http.StatusOK {
				issued.Add(1)
			}
		})
	}
	calls.Wait()
	expect(t, "issued", issued.Load(), 5)
	expect(t, "work, as if the others had never asked", w.ask().Bits, 14)
}

func TestATicketIsBoundAndWorksOnce(t *testing.T) {
	w := limitedWorld(t, 60)
	neighbour, otherSite := w.from("192.0.2.2"), w.on(site.Settings{})
	w.owe(5)
	neighbour.owe(5)
	work := func() quota.Work { return quota.Solve(w.ask().Ticket, 14) }
	done, late, cheap := work(), work(), work()
	undone := quota.Work{Ticket: done.Ticket, Nonce: "0"}
	if done.Nonce == "0" {
		undone.Nonce = "1"
	}
	for name, reply := range map[string]gatetest.Reply{
		"another network": neighbour.ChallengeWith(done),
		"another site":    otherSite.ChallengeWith(done),
		"no work":         w.ChallengeWith(undone),
		"fewer bits":      w.ChallengeWith(quota.Solve("DV"+done.Ticket[2:], 13)),
		"no ticket":       w.ChallengeWith(quota.Solve("x", 14)),
	} {
		expect(t, name, reply.Status, http.StatusPreconditionRequired)
	}
	expect(t, "as it was made", w.ChallengeWith(done).Status, http.StatusOK)
	expect(t, "again, at another gate", w.another(t).ChallengeWith(done).Status, http.StatusPreconditionRequired)
	w.wait(2 * time.Minute)
	expect(t, "after two minutes", w.ChallengeWith(late).Status, http.StatusPreconditionRequired)
	w.wait(-2 * time.Minute)
	w.owe(10)
	expect(t, "saved up for when more is due", w.ChallengeWith(cheap).Status, http.StatusPreconditionRequired)
}

func TestAudioCostsDoubleAndOnlyAVerifiedPassRefunds(t *testing.T) {
	w := limitedWorld(t, 60)
	w.Publish("audio", 20)
	passes := []string{w.Answer(w.audio().Token, right).Response, w.Answer(w.audio().Token, right).Response, w.pass()}
	expect(t, "before siteverify", w.ask().Status, http.StatusPreconditionRequired)
	for _, pass := range passes {
		expect(t, "verified", w.Verify(pass).Success, true)
	}
	expect(t, "afterwards", w.ask().Status, http.StatusOK)
}

func TestARetriedSiteverifyRefundsOnce(t *testing.T) {
	w := limitedWorld(t, 60)
	pass := w.pass()
	w.owe(10)
	for range 10 {
		expect(t, "a retry", w.Post("/turnstile/v0/siteverify", map[string]any{"secret": w.Secret, "response": pass, "idempotency_key": "same"}).Success, true)
	}
	expect(t, "afterwards", w.ask().Status, http.StatusPreconditionRequired)
}

func TestOnlyAPassChangesTheKind(t *testing.T) {
	w := limitedWorld(t, 60)
	w.Publish("style", 60)
	first := w.Challenge()
	for range 3 {
		skipped := w.Challenge()
		expect(t, "after a skip", skipped.Kind, first.Kind)
		w.Answer(skipped.Token, "wrong")
		expect(t, "after a wrong answer", w.Challenge().Kind, first.Kind)
	}
	w.Verify(w.Answer(first.Token, right).Response)
	expect(t, "the same after a pass", w.Challenge().Kind == first.Kind, false)
}

func TestAFallingPoolRaisesWorkAndKeepsItsEndForCleanNetworks(t *testing.T) {
	w := limitedWorld(t, 30)
	slipped := w.from("192.0.2.200")
	w.owe(3)
	slipped.owe(1)
	var bits []int
	for i := range 30 {
		newcomer := w.from(fmt.Sprintf("198.51.%d.1", i))
		asked := newcomer.ask()
		if bits = append(bits, asked.Bits); asked.Bits > 0 {
			expect(t, "a network with failures is refused", w.ask().Status == http.StatusTooManyRequests, i > 20)
			expect(t, "one with a slip is refused", slipped.ask().Status == http.StatusTooManyRequests, i > 25)
			newcomer.skip(t, 1)
		}
	}
	expect(t, fmt.Sprint(bits), slices.IsSorted(bits) && bits[10] == 0 && bits[11] == 14 && bits[29] == 18, true)
	for range 10 {
		expect(t, "dry", w.from("203.0.113.1").ask().Error, "pool-empty")
	}
	w.Publish("text", 30)
	expect(t, "a dry pool cost nothing", w.from("203.0.113.1").ask().Status, http.StatusOK)
}

func TestWiderNetworksAreChargedButSpareAnAddressThatPasses(t *testing.T) {
	for _, format := range []string{"192.0.2.%d0", "2001:db8:0:%d00::1"} {
		w := limitedWorld(t, 60)
		at := func(n int) world { return w.from(fmt.Sprintf(format, n)) }
		expect(t, "an office", at(20).Verify(at(20).pass()).Success, true)
		for i := range 9 {
			at(2*i + 1).owe(30)
		}
		expect(t, "a newcomer", at(22).ask().Status, http.StatusTooManyRequests)
		expect(t, "the office", at(20).ask().Status, http.StatusOK)
	}
	w := limitedWorld(t, 60)
	w.from("2001:db8::1").owe(30)
	expect(t, "the same /64", w.from("[2001:db8::2]:443").ask().Status, http.StatusTooManyRequests)
}

func TestOnlyAConfiguredProxyIsBelieved(t *testing.T) {
	w := limitedWorld(t, 60)
	w.owe(30)
	for _, c := range []struct {
		peer, header string
		limited      bool
	}{
		{"192.0.2.1:1", "198.51.100.1", true},
		{"[::ffff:192.0.2.1]:1", "", true},
		{"198.51.100.1:1", "192.0.2.1", false},
		{"10.0.0.1:1", "192.0.2.1", true},
		{"10.0.0.1:1", "198.51.100.1, 192.0.2.1:5000, 10.0.0.1", true},
		{"10.0.0.1:1", "192.0.2.1, 198.51.100.1", false},
		{"10.0.0.1:1", ",,169.254.1.2", false},
		{"10.0.0.1:1", "192.0.2.1, fe80::1", false},
		{"10.0.0.1:1", "unknown", false},
	} {
		w.Header.Set("X-Forwarded-For", c.header)
		expect(t, c.peer+" for "+c.header, w.from(c.peer).ask().Status, map[bool]int{true: 429, false: 200}[c.limited])
	}
}

func TestAChallengeMayBeAnsweredFromAnotherAddressAndNoneIsStored(t *testing.T) {
	w := limitedWorld(t, 1)
	pass := w.Answer(w.from("2001:db8::1").Challenge().Token, right).Response
	expect(t, "verified", w.Verify(pass).Success, true)
	var stored []byte
	for _, file := range must.Get(filepath.Glob(filepath.Join(w.Dir, "ledger", "*"))) {
		stored = append(stored, must.Get(os.ReadFile(file))...)
	}
	expect(t, "the ledger has the account", bytes.Contains(stored, []byte("quota/")), true)
	expect(t, "the ledger has the address", bytes.Contains(stored, []byte("2001:db8")), false)
}

// The office starts at its full rate. A visitor takes 20 to 60 s to send the form;
// one try in ten is wrong, and one visitor in twenty walks away.
func TestAnOfficeOf2000AnHourGetsThrough(t *testing.T) {
	w := newWorld(t, 0)
	copied := *w.Home
	copied.Ledger = ledgertest.NewMemory()
	w.Home, w.config = &copied, gate.Config{}
	w = w.started().from("192.0.2.1")
	w.PublishAnswers("text", 3000)
	random, forms := rand.New(rand.NewPCG(1, 2)), map[int][]string{}
	var worked int
	for visitor := range 2000 {
		w.wait(time.Hour / 2000)
		for _, pass := range forms[visitor] {
			expect(t, "verified", w.Verify(pass).Success, true)
		}
		for done := false; !done; {
			c := w.ask()
			if c.Status == http.StatusPreconditionRequired {
				worked++
				c = w.Challenge()
			}
			if c.Status != http.StatusOK {
				t.Fatalf("visitor %d: %s", visitor, c.Body)
			}
			if done = random.IntN(10) > 0; done && random.IntN(20) > 0 {
				sent := visitor + 11 + random.IntN(23)
				forms[sent] = append(forms[sent], w.Answer(c.Token, right).Response)
			}
		}
	}
	t.Logf("%d challenges took work", worked)
	expect(t, "most did no work", worked < 100, true)
}

func TestAutoModeTakesWorkAloneUntilANetworkMisbehaves(t *testing.T) {
	w := limitedWorld(t, 60).on(site.Settings{Mode: site.Auto})
	expect(t, "work", w.ask().Bits, 18)
	pass := w.Challenge().Response
	expect(t, "its pass", fmt.Sprint(w.Verify(pass).Success, w.Verify(pass).Success), "true false")
	w.owe(10)
	expect(t, "then", w.Challenge().Kind, "text")
}

func TestAnEmergencyIsLoggedAndEnds(t *testing.T) {
	w := limitedWorld(t, 0).on(site.Settings{Emergency: site.Emergency{Until: time.Now().Add(time.Hour), By: "ada"}})
	var log strings.Builder
	w.config.Log = slog.New(slog.NewTextHandler(&log, nil))
	w = w.started()
	expect(t, "with a dry pool", w.Verify(w.Challenge().Response).Success, true)
	w.wait(time.Hour)
	expect(t, "afterwards", w.Challenge().Error, "pool-empty")
	expect(t, "lines in the log", strings.Count(log.String(), "by=ada"), 1)
}
