package functions

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gestalt/internal/cloud"
	"gestalt/internal/cloud/cloudtest"
	"gestalt/internal/keys/secrets"
	"gestalt/internal/must"
	"gestalt/internal/state/statetest"
)

const originSecret = "from-cloudfront"

// A stack is the template's functions in Lambda's emulator, on stand-ins for AWS.
type stack struct {
	statetest.Deployment
	template
	settings cloud.Settings
	proxy    *cloudtest.Proxy
	bin      string
}

func newStack(t testing.TB) stack {
	servers := cloudtest.Start(t)
	settings, config := servers.Create(t)
	settings.Queues = servers.Queue(t, settings.Bucket)
	must.Do(secrets.New(config, settings.Keys).Create(t.Context(), "origin", []byte(originSecret)))
	s := stack{
		Deployment: statetest.Remote(t, settings), settings: settings, bin: t.TempDir(), proxy: servers.Proxy(t),
		template: parse(source("template.yaml"), settings.Bucket, settings.Queues),
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", s.bin, "./visitor", "./siteverify", "./refill", "../cmd/gestalt")
	build.Stderr = t.Output()
	must.Do(build.Run())
	return s
}

// environment gives a function what the template gives it, and its role's name as its access key.
func (s stack) environment(name string) []string {
	function := s.Resources[name].Properties.function
	environment := append(os.Environ(), "AWS_ACCESS_KEY_ID="+strings.TrimSuffix(function.Role, ".Arn"))
	for _, variables := range []map[string]string{s.Globals["Function"].Environment.Variables, function.Environment.Variables} {
		for name, value := range variables {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

// A lambda is one instance of a function.
type lambda struct {
	url, program string
	mu           sync.Mutex // the emulator takes one event at a time
}

func (s stack) start(t testing.TB, name string) *lambda {
	port, program := cloudtest.FreePort(), filepath.Join(s.bin, strings.ToLower(name))
	emulator := exec.Command("aws-lambda-rie", "--runtime-interface-emulator-address", "127.0.0.1:"+port, //nolint:noctx // Run stops it
		"--runtime-api-address", "127.0.0.1:"+cloudtest.FreePort(), program)
	emulator.Env, emulator.Dir = s.environment(name), s.bin
	return &lambda{url: cloudtest.Run(t, port, emulator), program: program}
}

func (l *lambda) invoke(event any) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	response := must.Get(http.Post(l.url+"/2015-03-31/functions/function/invocations", "application/json", bytes.NewReader(must.Get(json.Marshal(event))))) //nolint:noctx // tests have their own time limit
	defer response.Body.Close()
	return must.Get(io.ReadAll(response.Body))
}

// RoundTrip sends a request as a function URL does: payload 2.0 in, and a
// stream of JSON headers, eight NULs and the body out.
func (l *lambda) RoundTrip(r *http.Request) (*http.Response, error) {
	var event map[string]any
	must.Do(json.Unmarshal(must.Get(os.ReadFile("testdata/url-event.json")), &event))
	for name := range r.Header {
		event["headers"].(map[string]any)[strings.ToLower(name)] = r.Header.Get(name)
	}
	event["rawPath"], event["rawQueryString"] = r.URL.Path, r.URL.RawQuery
	event["requestContext"].(map[string]any)["http"].(map[string]any)["method"] = r.Method
	body := must.Get(io.ReadAll(cmp.Or[io.ReadCloser](r.Body, http.NoBody)))
	if event["body"] = string(body); r.Header.Get("Content-Type") != "application/json" {
		event["body"], event["isBase64Encoded"] = base64.StdEncoding.EncodeToString(body), true
	}
	prelude, body, _ := bytes.Cut(l.invoke(event), make([]byte, 8))
	var head struct {
		Status  int               `json:"statusCode"`
		Headers map[string]string `json:"headers"`
	}
	if err := json.Unmarshal(prelude, &head); err != nil || head.Status == 0 {
		panic("the function failed: " + string(prelude))
	}
	recorder := httptest.NewRecorder()
	for name, value := range head.Headers {
		recorder.Header().Set(name, value)
	}
	recorder.WriteHeader(head.Status)
	must.Get(recorder.Write(body))
	return recorder.Result(), nil
}

// peakMemory returns the most memory that the function's process has had, in bytes.
func (l *lambda) peakMemory() (peak int) {
	for _, link := range must.Get(filepath.Glob("/proc/[0-9]*/exe")) {
		if program, _ := os.Readlink(link); program == l.program {
			_, status, _ := strings.Cut(string(must.Get(os.ReadFile(filepath.Join(filepath.Dir(link), "status")))), "VmHWM:")
			must.Get(fmt.Sscan(status, &peak))
		}
	}
	return peak << 10
}
