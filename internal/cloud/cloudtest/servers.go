// Package cloudtest runs stand-ins for AWS on loopback: dynalite for DynamoDB,
// and moto for the rest. scripts/test installs both.
package cloudtest

import (
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"gestalt/internal/cloud"
	"gestalt/internal/must"
)

// FreePort returns a loopback port that was free just now.
func FreePort() string {
	listener := must.Get(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// Run starts a server for the length of the test, and returns its address once
// it listens on port.
func Run(t testing.TB, port string, command *exec.Cmd) string {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatalf("%v; run scripts/test, or `source scripts/tools.sh && install_tools`", err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		time.AfterFunc(2*time.Second, func() { _ = command.Process.Kill() })
		_ = command.Wait()
	})
	for range 3000 {
		if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+port); err == nil {
			must.Do(connection.Close())
			return "http://127.0.0.1:" + port
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Fatalf("%s did not start", command.Path)
	return ""
}

// Servers are the stand-ins' addresses.
type Servers struct{ Moto, Dynalite string }

// Start runs the servers, and points the environment at them and at nothing else.
func Start(t testing.TB) Servers {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			must.Do(os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "operator", "AWS_SECRET_ACCESS_KEY": "dummy", "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "SAM_CLI_TELEMETRY": "0",
	} {
		t.Setenv(name, value)
	}
	start := func(program string, args ...string) string {
		port := FreePort()
		return Run(t, port, exec.Command(program, append(args, "--host", "127.0.0.1", "--port", port)...)) //nolint:noctx // Run stops it
	}
	s := Servers{start("moto_server"), start("dynalite", "--createTableMs", "0")}
	t.Setenv("AWS_ENDPOINT_URL", s.Moto)
	t.Setenv("AWS_ENDPOINT_URL_DYNAMODB", s.Dynalite)
	return s
}

// Call sends moto a request that needs no client, as the named service.
func (s Servers) Call(t testing.TB, service, method, path, contentType, body string) {
	t.Helper()
	request := must.Get(http.NewRequestWithContext(t.Context(), method, s.Moto+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=operator/20270101/us-east-1/"+service+"/aws4_request")
	response := must.Get(http.DefaultClient.Do(request))
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		t.Fatalf("%s %s: %s: %s", method, path, response.Status, must.Get(io.ReadAll(response.Body)))
	}
}

// Create makes an empty bucket and table, as the template does.
func (s Servers) Create(t testing.TB) (cloud.Settings, aws.Config) {
	name := strings.ToLower(rand.Text())
	settings := cloud.Settings{Bucket: name, Table: name, Keys: "gestalt/" + name}
	config := must.Get(settings.Config(t.Context()))
	s.Call(t, "s3", http.MethodPut, "/"+name, "", "")
	client := dynamodb.NewFromConfig(config)
	must.Get(client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: &name, BillingMode: types.BillingModePayPerRequest,
		AttributeDefinitions: []types.AttributeDefinition{{AttributeName: new("key"), AttributeType: types.ScalarAttributeTypeS}},
		KeySchema:            []types.KeySchemaElement{{AttributeName: new("key"), KeyType: types.KeyTypeHash}},
	}))
	for must.Get(client.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &name})).Table.TableStatus != types.TableStatusActive {
		time.Sleep(5 * time.Millisecond)
	}
	return settings, config
}

// Queue makes a Batch queue whose jobs succeed without running, and returns it
// in the form of the template's output.
func (s Servers) Queue(t testing.TB, name string) string {
	post := func(service, path, body string) {
		s.Call(t, service, http.MethodPost, path, "application/json", strings.ReplaceAll(body, "NAME", name))
	}
	post("moto", "/moto-api/config", `{"batch":{"use_docker":false}}`)
	s.Call(t, "iam", http.MethodPost, "/", "application/x-www-form-urlencoded", "Action=CreateRole&AssumeRolePolicyDocument={}&RoleName="+name)
	post("batch", "/v1/createcomputeenvironment", `{"computeEnvironmentName":"NAME","type":"UNMANAGED","state":"ENABLED","serviceRole":"arn:aws:iam::123456789012:role/NAME"}`)
	post("batch", "/v1/createjobqueue", `{"jobQueueName":"NAME-spot","state":"ENABLED","priority":1,"computeEnvironmentOrder":[{"order":1,
		"computeEnvironment":"arn:aws:batch:us-east-1:123456789012:compute-environment/NAME"}]}`)
	post("batch", "/v1/registerjobdefinition", `{"jobDefinitionName":"NAME-cpu","type":"container","containerProperties":{"image":"x","vcpus":4,"memory":6000}}`)
	return name + "-spot," + name + "-cpu,cpu,0.20"
}
