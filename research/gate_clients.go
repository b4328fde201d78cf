package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"

	"gestalt/internal/state/statetest"
)

const clients = 64

// A client is one connection. It writes its requests by hand, to take little of the
// cores that it shares with the server.
type client struct {
	net.Conn
	replies *bufio.Reader
	body    bytes.Buffer
	// visitor is the address that a proxy would forward.
	visitor string
}

// call returns a body that is good until the next call.
func (c *client) call(method, path, body string) ([]byte, error) {
	const request = "%s %s HTTP/1.1\r\nHost: gate\r\nOrigin: https://example.com\r\nX-Forwarded-For: %s\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(c, request, method, path, c.visitor, len(body), body); err != nil {
		return nil, err
	}
	reply, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	c.body.Reset()
	if _, err = c.body.ReadFrom(reply.Body); err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, reply.Status, &c.body)
	}
	return c.body.Bytes(), err
}

// solve issues, fetches and answers, as a visitor from a new network.
func (c *client) solve(sitekey string) error {
	c.visitor = fmt.Sprintf("2001:%x:%x::1", rand.IntN(1<<16), rand.IntN(1<<16))
	var challenge struct{ Token, URL, Answer string }
	body, err := c.call(http.MethodPost, "/v1/challenge", `{"sitekey":"`+sitekey+`"}`)
	if err == nil {
		err = json.Unmarshal(body, &challenge, json.MatchCaseInsensitiveNames(true))
	}
	if err == nil && challenge.URL != "" {
		_, err = c.call(http.MethodGet, challenge.URL, "")
	}
	if err != nil {
		return err
	}
	body, err = c.call(http.MethodPost, "/v1/answer", `{"token":"`+challenge.Token+`","answer":"`+cmp.Or(challenge.Answer, statetest.Answer)+`"}`)
	if err == nil && !bytes.Contains(body, []byte(`"success":true`)) {
		err = fmt.Errorf("a right answer got %s", body)
	}
	return err
}

// A contender is a server in a process of its own, with its timings.
type contender struct {
	name, sitekey, secret string
	server                *exec.Cmd
	// before, if it is set, runs ahead of each round.
	before  func() error
	address string
	// ready is the time from the start of the process to the end of the first solve.
	ready time.Duration
	// rates has the solves a second of each round, and times the length of each solve.
	rates      []float64
	times      []time.Duration
	cpuSeconds float64
}

func (c *contender) start(ctx context.Context) error {
	began := time.Now()
	output, err := c.server.StdoutPipe()
	if err == nil {
		err = c.server.Start()
	}
	if err != nil {
		return err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("%s did not start: %w", c.name, err)
	}
	_, c.address, _ = strings.Cut(strings.TrimSpace(line), "http://")
	first, err := c.dial(ctx)
	if err != nil {
		return err
	}
	defer first.Close()
	err = first.solve(c.sitekey)
	c.ready = time.Since(began)
	return err
}

func (c *contender) dial(ctx context.Context) (*client, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", c.address)
	return &client{Conn: connection, replies: bufio.NewReaderSize(connection, 32<<10)}, err
}

func (c *contender) stop() {
	if c.server.Process != nil && c.server.Process.Signal(os.Interrupt) == nil {
		_ = c.server.Wait()
	}
}

// use returns the server's CPU time so far, and its peak memory in bytes.
func (c *contender) use() (seconds float64, peak uint64, err error) {
	process, err := procfs.NewProc(c.server.Process.Pid)
	if err != nil {
		return 0, 0, err
	}
	stat, statErr := process.Stat()
	status, err := process.NewStatus()
	return stat.CPUTime(), status.VmHWM, errors.Join(statErr, err)
}

func (c *contender) round(ctx context.Context, solves int) error {
	if c.before != nil {
		if err := c.before(); err != nil {
			return err
		}
	}
	before, _, err := c.use()
	if err != nil {
		return err
	}
	times, began := make([]time.Duration, solves), time.Now()
	var taken atomic.Int64
	var group errgroup.Group
	for range clients {
		group.Go(func() error {
			client, err := c.dial(ctx)
			if err != nil {
				return err
			}
			defer client.Close()
			for i := taken.Add(1) - 1; i < int64(solves) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				start := time.Now()
				if err := client.solve(c.sitekey); err != nil {
					return fmt.Errorf("%s: %w", c.name, err)
				}
				times[i] = time.Since(start)
			}
			return ctx.Err()
		})
	}
	failure := group.Wait()
	c.rates, c.times = append(c.rates, float64(solves)/time.Since(began).Seconds()), append(c.times, times...)
	after, _, err := c.use()
	c.cpuSeconds += after - before
	return errors.Join(failure, err)
}

func quantile[T cmp.Ordered](values []T, share float64) T {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1))]
}

// race has the contenders take turns, so that whatever else the machine does falls on
// all alike. Speeds are given against the fastest of the first few.
func race(ctx context.Context, title string, rounds, solves, baselines int, contenders ...*contender) error {
	for _, c := range contenders {
		defer c.stop()
		if err := c.start(ctx); err != nil {
			return err
		}
	}
	for range rounds {
		for _, c := range contenders {
			if err := c.round(ctx, solves); err != nil {
				return err
			}
		}
	}
	var baseline float64
	for _, c := range contenders[:baselines] {
		baseline = max(baseline, quantile(c.rates, 0.5))
	}
	table(fmt.Sprintf("%s: %d clients, the median of %d rounds of %d solves", title, clients, rounds, solves),
		"server", "solves a second", "quartiles", "ratio", "p99", "server's CPU a solve", "peak memory", "ready in")
	for _, c := range contenders {
		_, peak, err := c.use()
		if err != nil {
			return err
		}
		rate := quantile(c.rates, 0.5)
		row(c.name, int(rate), fmt.Sprintf("%.0f–%.0f", quantile(c.rates, 0.25), quantile(c.rates, 0.75)), fmt.Sprintf("%.2f", rate/baseline),
			quantile(c.times, 0.99).Round(time.Millisecond), fmt.Sprintf("%.0f µs", 1e6*c.cpuSeconds/float64(len(c.times))),
			fmt.Sprint(peak/1e6, " MB"), c.ready.Round(time.Millisecond))
	}
	return nil
}
