package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"io"
	"mime"
	"net/http"
	"time"

	"gestalt/internal/challenge"
	"gestalt/internal/site"
	"gestalt/internal/token"
)

// A vendor is the error codes that one service's clients expect.
type vendor struct{ expired, replayed string }

// vendors maps each siteverify path to its vocabulary. /siteverify is hCaptcha's path.
func vendors() map[string]vendor {
	return map[string]vendor{
		"/siteverify":               {"expired-input-response", "already-seen-response"},
		"/recaptcha/api/siteverify": {"timeout-or-duplicate", "timeout-or-duplicate"},
		"/turnstile/v0/siteverify":  {"timeout-or-duplicate", "timeout-or-duplicate"},
	}
}

// A verifyRequest leaves out remoteip: a visitor's address may rightly change
// between the challenge and the form.
type verifyRequest struct {
	Secret         string `json:"secret"`
	Response       string `json:"response"`
	Sitekey        string `json:"sitekey"`
	IdempotencyKey string `json:"idempotency_key"`
}

type verification struct {
	Success  bool      `json:"success"`
	Solved   time.Time `json:"challenge_ts,omitzero"`
	Hostname string    `json:"hostname,omitempty"`
	Codes    []string  `json:"error-codes"`
}

func failed(code string) (verification, error) { return verification{Codes: []string{code}}, nil }

// siteverify gives every verdict with status 200, because some clients raise
// an exception on any other.
func (g *Gate) siteverify(v vendor) endpoint {
	return func(_ http.ResponseWriter, r *http.Request) (any, error) {
		request, err := readVerifyRequest(r)
		if err != nil {
			return failed("bad-request")
		}
		return g.verify(r.Context(), v, request)
	}
}

// readVerifyRequest takes each field from a JSON body, a form or the query.
func readVerifyRequest(r *http.Request) (request verifyRequest, err error) {
	switch media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media {
	case "application/json":
		var body []byte
		if body, err = io.ReadAll(r.Body); err == nil && len(body) > 0 {
			err = json.Unmarshal(body, &request)
		}
	case "multipart/form-data":
		err = r.ParseMultipartForm(maxBody)
	default:
		err = r.ParseForm()
	}
	return verifyRequest{
		Secret:         cmp.Or(request.Secret, r.FormValue("secret")),
		Response:       cmp.Or(request.Response, r.FormValue("response")),
		Sitekey:        cmp.Or(request.Sitekey, r.FormValue("sitekey")),
		IdempotencyKey: cmp.Or(request.IdempotencyKey, r.FormValue("idempotency_key")),
	}, err
}

func (g *Gate) verify(ctx context.Context, v vendor, request verifyRequest) (verification, error) {
	if request.Secret == "" {
		return failed("missing-input-secret")
	}
	hash, now := challenge.Hash([]byte(request.Secret)), g.Now()
	_, s, err := g.views.find(ctx, func(s *site.Site) bool { return s.Accepts(hash, now) })
	switch {
	case err != nil:
		return verification{}, err
	case s == nil:
		return failed("invalid-input-secret")
	case request.Sitekey != "" && request.Sitekey != s.Sitekey:
		return failed("sitekey-secret-mismatch")
	case request.Response == "":
		return failed("missing-input-response")
	}
	claims, err := g.signer.Parse(token.Pass, request.Response)
	switch {
	case errors.Is(err, token.ErrInvalid) || claims.Subject != s.Sitekey:
		return failed("invalid-input-response")
	case err != nil:
		return failed(v.expired)
	}
	holder := challenge.Hash([]byte(cmp.Or(request.IdempotencyKey, rand.Text())))[:32]
	if first, err := g.State.Ledger.Claim(ctx, "pass/"+claims.ID, holder, claims.Term); err != nil {
		return verification{}, err
	} else if !first {
		return failed(v.replayed)
	}
	return verification{Success: true, Solved: claims.IssuedAt.UTC(), Hostname: claims.Host}, nil
}
