// Package web runs a part of the gate behind a Lambda function URL.
package web

import (
	"context"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/lambdaurl"

	"gestalt/functions/internal/stack"
	"gestalt/internal/gate"
)

// originHeader carries a secret that only CloudFront knows. Origin access
// control cannot do this job: it needs a header that siteverify's clients never send.
const originHeader = "X-Gestalt-Origin"

// Serve never returns.
func Serve(routes gate.Routes) {
	s := stack.Open()
	secret, err := s.Vault.Get(context.Background(), "origin")
	if err == nil && len(secret) == 0 {
		err = errors.New("the origin secret is empty")
	}
	s.Must(err)
	lambdaurl.Start(guard(gate.New(gate.Config{State: s.State, Routes: routes, Now: time.Now, Log: s.Log}), secret, s.Log))
}

func guard(g *gate.Gate, secret []byte, log *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get(originHeader)), secret) != 1 {
			g.Forbid(w, r)
			return
		}
		g.ServeHTTP(w, r)
		// A frozen function has no timers. Flushing only here also bounds a solve at
		// four writes: a lease, the counts, the answer and the pass.
		if r.URL.Path == "/v1/challenge" {
			if err := g.Flush(r.Context(), time.Minute); err != nil {
				log.Error("writing the rates", "error", err)
			}
		}
	})
}
