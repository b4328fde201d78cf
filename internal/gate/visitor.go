package gate

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"gestalt/internal/challenge"
	"gestalt/internal/pool"
	"gestalt/internal/site"
	"gestalt/internal/state"
	"gestalt/internal/store"
	"gestalt/internal/token"
)

// audioKind is the only kind that a visitor may ask for.
const audioKind = "audio"

var (
	errSitekey   = refusal{http.StatusForbidden, "invalid-sitekey", "No site has this sitekey."}
	errOrigin    = refusal{http.StatusForbidden, "invalid-origin", "The Origin header must name one of the site's hosts."}
	errPoolEmpty = refusal{http.StatusServiceUnavailable, "pool-empty", "There are no challenges now. Try again shortly."}

	errToken    = refusal{http.StatusBadRequest, "invalid-token", "This is not a challenge's token."}
	errExpired  = refusal{http.StatusBadRequest, "expired", "The challenge has expired. Ask for another."}
	errAnswered = refusal{http.StatusBadRequest, "already-answered", "The challenge has been answered. Ask for another."}
	errWrong    = refusal{http.StatusBadRequest, "wrong-answer", "That is not the answer. Ask for another challenge."}
)

// A grant is a token with its time left, so that a page need not trust its clock.
type grant struct {
	Token     string `json:"token"`
	ExpiresIn int    `json:"expires_in"`
}

func (g *Gate) grant(claims token.Claims) (grant, error) {
	now := g.Now()
	life := min(challengeLife, claims.IssuedAt.Add(maxChallengeLife).Sub(now))
	signed, err := g.signer.Sign(token.Challenge, claims, now.Add(life))
	return grant{signed, int(life.Seconds())}, err
}

func (g *Gate) challenge(_ http.ResponseWriter, r *http.Request) (any, error) {
	request, err := decode[struct {
		Sitekey string `json:"sitekey"`
		Kind    string `json:"kind"`
	}](r, `{"sitekey":"…"}`)
	if err != nil {
		return nil, err
	}
	if request.Kind != "" && request.Kind != audioKind {
		return nil, badRequest(`The server picks the kind; a visitor may ask only for "audio".`)
	}
	current, s, err := g.views.find(r.Context(), func(s *site.Site) bool { return s.Sitekey == request.Sitekey })
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, errSitekey
	}
	host := site.OriginHost(r.Header.Get("Origin"))
	if !s.Allows(host) {
		return nil, errOrigin
	}
	draw, err := g.pool.Take(r.Context(), current.batchesFor(s, request.Kind == audioKind))
	if errors.Is(err, pool.ErrEmpty) { // a batch may have arrived just now
		if current, err = g.views.within(r.Context(), g.views.retry); err == nil {
			draw, err = g.pool.Take(r.Context(), current.batchesFor(s, request.Kind == audioKind))
		}
	}
	if errors.Is(err, pool.ErrEmpty) {
		return nil, errPoolEmpty
	} else if err != nil {
		return nil, err
	}
	id := draw.Batch + "/" + strconv.Itoa(draw.Index)
	granted, err := g.grant(token.Claims{
		Subject: s.Sitekey, ID: id, IssuedAt: jwt.NewNumericDate(g.Now()),
		Host: host, Kind: draw.Kind, Term: g.State.Ledger.Term(maxChallengeLife), Check: g.signer.Check(id, draw.Answer),
	})
	g.tally.Count(draw.Kind, state.Issued)
	return struct {
		grant
		URL string `json:"url"`
		challenge.Question
	}{granted, g.BundleURL + "/" + store.Public + draw.File, draw.Question}, err
}

// open returns the claims of a challenge's token that is still good.
func (g *Gate) open(r *http.Request, signed string) (token.Claims, error) {
	claims, err := g.signer.Parse(token.Challenge, signed)
	if errors.Is(err, token.ErrExpired) {
		return claims, errExpired
	} else if err != nil {
		return claims, errToken
	}
	if origin := r.Header.Get("Origin"); origin != "" && site.OriginHost(origin) != claims.Host {
		return claims, errOrigin
	}
	current, err := g.views.current(r.Context())
	if id, _, _ := strings.Cut(claims.ID, "/"); err == nil && current.retired(id) {
		return claims, errExpired
	}
	return claims, err
}

func answerKey(claims token.Claims) string { return "answer/" + claims.ID }

type verdict struct {
	Success   bool   `json:"success"`
	Response  string `json:"response,omitempty"`
	ExpiresIn int    `json:"expires_in,omitzero"`
	Error     string `json:"error,omitempty"`
}

func (g *Gate) answer(_ http.ResponseWriter, r *http.Request) (any, error) {
	request, err := decode[struct {
		Token  string           `json:"token"`
		Answer challenge.Answer `json:"answer"`
	}](r, `{"token":"…","answer":"AC3EH"} or {"token":"…","answer":[1,4,8]}`)
	if err != nil {
		return nil, err
	}
	pass, err := g.judge(r, request.Token, request.Answer)
	if refused, ok := errors.AsType[refusal](err); ok {
		return verdict{Error: refused.Code}, nil
	}
	return verdict{Success: true, Response: pass, ExpiresIn: int(passLife / time.Second)}, err
}

func (g *Gate) judge(r *http.Request, signed string, answer challenge.Answer) (pass string, err error) {
	claims, err := g.open(r, signed)
	if err != nil {
		return "", err
	}
	// Burn first and compare after, so that no failure leaves a second guess.
	if first, err := g.State.Ledger.Claim(r.Context(), answerKey(claims), rand.Text(), claims.Term); err != nil {
		return "", err
	} else if !first {
		return "", errAnswered
	}
	if !g.signer.Right(claims, answer) {
		g.tally.Count(claims.Kind, state.Failed)
		return "", errWrong
	}
	g.tally.Count(claims.Kind, state.Passed)
	now := g.Now()
	claims.IssuedAt, claims.Term, claims.Check = jwt.NewNumericDate(now), g.State.Ledger.Term(passLife), ""
	return g.signer.Sign(token.Pass, claims, now.Add(passLife))
}

func (g *Gate) renew(_ http.ResponseWriter, r *http.Request) (any, error) {
	request, err := decode[struct {
		Token string `json:"token"`
	}](r, `{"token":"…"}`)
	if err != nil {
		return nil, err
	}
	claims, err := g.open(r, request.Token)
	if err != nil {
		return nil, err
	}
	if answered, err := g.State.Ledger.Claimed(r.Context(), answerKey(claims)); err != nil {
		return nil, err
	} else if answered {
		return nil, errAnswered
	}
	return g.grant(claims)
}
