package deploy

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/internal/pause"
	"gestalt/internal/quota"
	"gestalt/internal/site"
	"gestalt/internal/state"
	"gestalt/internal/token"
)

const proofHost = "deploy-check.invalid"

// Prove solves a challenge of some kind through the gate at url, as a visitor would, and
// verifies the pass. It uses a site of its own, which it removes again.
func Prove(ctx context.Context, s state.State, url, kind string) (err error) {
	temporary, secret, err := site.New("deploy check "+rand.Text(), site.Settings{Hosts: []string{proofHost}, Kinds: []string{kind}})
	if err != nil {
		return err
	}
	defer func() {
		ctx := context.WithoutCancel(ctx)
		err = errors.Join(err, temporary.Delete(ctx, s.Store), s.Announce(ctx))
	}()
	if err := errors.Join(temporary.Create(ctx, s.Store), s.Announce(ctx)); err != nil {
		return err
	}
	// A new distribution's name, and a new site, take a moment to be known.
	for attempt := range 6 {
		if err := pause.For(ctx, time.Duration(attempt*attempt)*time.Second); err != nil {
			return err
		}
		if err = (visitor{ctx, url}).solve(s, temporary.Sitekey, secret); err == nil {
			return nil
		}
	}
	return fmt.Errorf("the stack is up, but its check failed: %w", err)
}

type visitor struct {
	ctx context.Context
	url string
}

type reply struct {
	Token    string `json:"token"`
	URL      string `json:"url"`
	Response string `json:"response"`
	Ticket   string `json:"ticket"`
	Bits     int    `json:"bits"`
	Success  bool   `json:"success"`
}

func (v visitor) solve(s state.State, sitekey, secret string) error {
	issued, err := v.post("/v1/challenge", map[string]any{"sitekey": sitekey})
	if issued.Ticket != "" {
		issued, err = v.post("/v1/challenge", map[string]any{"sitekey": sitekey, "work": quota.Solve(issued.Ticket, issued.Bits)})
	}
	if err != nil {
		return err
	}
	record, err := v.lookUp(s, issued.Token)
	if err != nil {
		return err
	}
	bundle, err := v.send(http.MethodGet, issued.URL, nil)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(record.File, challenge.Hash(bundle)) {
		return fmt.Errorf("%s is not the bundle that was published", issued.URL)
	}
	if _, err := v.send(http.MethodGet, "/api.js", nil); err != nil {
		return err
	}
	answered, err := v.post("/v1/answer", map[string]any{"token": issued.Token, "answer": record.Answer})
	if err != nil {
		return err
	}
	for _, want := range []bool{true, false} {
		verified, err := v.post("/siteverify", map[string]any{"secret": secret, "response": answered.Response})
		if err != nil {
			return err
		}
		if verified.Success != want {
			return errors.New("the pass did not verify exactly once")
		}
	}
	return nil
}

func (v visitor) lookUp(s state.State, signed string) (record challenge.Record, err error) {
	claims, err := token.NewSigner(s.Keys.Tokens, s.Ledger.Epoch(), time.Now).Parse(token.Challenge, signed)
	if err != nil {
		return record, err
	}
	id, position, _ := strings.Cut(claims.ID, "/")
	index, err := strconv.Atoi(position)
	if err != nil {
		return record, err
	}
	manifest, err := s.Manifest(v.ctx, id)
	if err != nil {
		return record, err
	}
	page, err := manifest.Live(s.Store).Page(v.ctx, index/batch.PageSize)
	if err != nil {
		return record, err
	}
	return page[index%batch.PageSize], nil
}

func (v visitor) post(path string, fields map[string]any) (r reply, err error) {
	body, err := json.Marshal(fields)
	if err == nil {
		body, err = v.send(http.MethodPost, path, body)
	}
	if err == nil {
		err = json.Unmarshal(body, &r)
	}
	return r, err
}

func (v visitor) send(method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(v.ctx, method, v.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Origin": {"https://" + proofHost}, "Content-Type": {"application/json"}}
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPreconditionRequired {
		err = fmt.Errorf("%s %s: %s: %.200q", method, path, response.Status, body)
	}
	return body, err
}
