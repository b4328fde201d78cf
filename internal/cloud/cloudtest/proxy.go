package cloudtest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"gestalt/internal/must"
)

// A Call is one AWS request, in the terms of IAM.
type Call struct {
	// Caller is the access key.
	Caller, Action string
	Resources      []string
	Body           []byte
}

// A Proxy stands between clients and the servers. It records every call.
type Proxy struct {
	URL string

	mu     sync.Mutex
	calls  []Call
	share  float64
	random *rand.Rand
	faults map[string]int
}

// Proxy starts a proxy, and points the environment at it.
func (s Servers) Proxy(t testing.TB) *Proxy {
	p := &Proxy{random: rand.New(rand.NewPCG(1, 1)), faults: map[string]int{}}
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	to := func(address string) http.Handler {
		forward := httputil.NewSingleHostReverseProxy(must.Get(url.Parse(address)))
		forward.Transport = transport
		return forward
	}
	moto, dynalite := to(s.Moto), to(s.Dynalite)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		call, next := identify(r, body), moto
		if strings.HasPrefix(call.Action, "dynamodb:") {
			next = dynalite
		}
		p.serve(w, r, call, next)
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ENDPOINT_URL_DYNAMODB", server.URL)
	p.URL = server.URL
	return p
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request, call Call, next http.Handler) {
	p.mu.Lock()
	p.calls = append(p.calls, call)
	var fault string
	if p.random.Float64() < p.share {
		fault = []string{"request dropped", "reply dropped", "delayed", "throttled"}[p.random.IntN(4)]
		p.faults[fault]++
	}
	p.mu.Unlock()
	switch fault {
	case "reply dropped":
		next.ServeHTTP(httptest.NewRecorder(), r)
		fallthrough
	case "request dropped":
		panic(http.ErrAbortHandler)
	case "throttled":
		if strings.HasPrefix(call.Action, "s3:") {
			http.Error(w, "<Error><Code>SlowDown</Code></Error>", http.StatusServiceUnavailable)
		} else {
			http.Error(w, `{"__type":"ThrottlingException"}`, http.StatusBadRequest)
		}
	case "delayed":
		time.Sleep(100 * time.Millisecond)
		fallthrough
	default:
		next.ServeHTTP(w, r)
	}
}

// Disturb makes a share of all later calls fail or lag. It returns the faults so far.
func (p *Proxy) Disturb(share float64) map[string]int {
	p.mu.Lock()
	defer p.mu.Unlock()
	faults := p.faults
	p.share, p.faults = share, map[string]int{}
	return faults
}

// Take returns the calls since the last time.
func (p *Proxy) Take() []Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	calls := p.calls
	p.calls = nil
	return calls
}

var (
	credential = regexp.MustCompile(`Credential=([^/]+)/[^/]+/[^/]+/([^/]+)/`)
	named      = regexp.MustCompile(`"(TableName|RequestItems|SecretId|jobQueue|jobDefinition|jobId)":\{?"([^"]+)"|<(Key)>([^<]+)`)
)

// identify follows AWS's Service Authorization Reference for the calls that Gestalt makes.
func identify(r *http.Request, body []byte) Call {
	signed := credential.FindStringSubmatch(r.Header.Get("Authorization"))
	service := signed[2]
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	call := Call{Caller: signed[1], Body: body}
	arn := "arn:aws:" + service + ":us-east-1:123456789012:"
	if service == "s3" {
		arn = "arn:aws:s3:::" + strings.TrimSuffix(r.URL.Path[1:], "/")
		operation = map[string]string{http.MethodGet: "GetObject", http.MethodPut: "PutObject", http.MethodPost: "DeleteObject"}[r.Method]
		if r.URL.Query().Has("list-type") {
			operation = "ListBucket"
		}
		if r.Method != http.MethodPost {
			call.Resources, body = []string{arn}, nil
		}
	}
	for _, match := range named.FindAllStringSubmatch(string(body), -1) {
		format := map[string]string{
			"TableName": "table/_", "RequestItems": "table/_", "SecretId": "secret:_-AbCdEf", "Key": "/_",
			"jobQueue": "job-queue/_", "jobDefinition": "job-definition/_", "jobId": "job/_",
		}[match[1]+match[3]]
		call.Resources = append(call.Resources, arn+strings.Replace(format, "_", match[2]+match[4], 1))
	}
	if service == "batch" {
		operation = map[string]string{"/v1/submitjob": "SubmitJob", "/v1/listjobs": "ListJobs", "/v1/terminatejob": "TerminateJob"}[r.URL.Path]
	}
	call.Action = service + ":" + operation
	return call
}
