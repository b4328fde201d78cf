// Package deploy puts the stack of template.yaml into an AWS account, by way of
// the SAM CLI and Docker.
package deploy

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"gestalt/internal/cloud"
	"gestalt/internal/keys"
	"gestalt/internal/keys/secrets"
)

// A Plan is a stack to create or update.
type Plan struct {
	Stack string
	// Source is a checkout of Gestalt.
	Source   string
	Settings cloud.Settings
	// Parameters are those of the template to set. The others keep their values.
	Parameters map[string]string
	// Preview shows the changes without making them. Unattended makes them without asking.
	Preview, Unattended bool
	Output              io.Writer
	// image is the Image parameter, as given now or at this home's last deploy.
	image string
}

// Outputs are the stack's.
type Outputs struct {
	// URL is what sites use. Distribution works before any DNS record exists.
	URL, Distribution string
	Settings          cloud.Settings
}

// The longest name that still fits in those of the stack's resources.
var stackName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,39}$`)

// check finds what is missing before anything changes.
func (p *Plan) check() error {
	if !stackName.MatchString(p.Stack) {
		return fmt.Errorf("%q is no name for a stack; use up to 40 letters, digits and hyphens", p.Stack)
	}
	if _, err := os.Stat(filepath.Join(p.Source, "functions", "visitor")); err != nil {
		return fmt.Errorf("%s is not a checkout of Gestalt; run deploy in one, or name it with --source", p.Source)
	}
	needs := map[string]string{"sam": "install the AWS SAM CLI", "go": "install Go"}
	if p.buildsImage() {
		needs["docker"] = "install Docker, or pass --image with an image of your own or with none"
	}
	for _, program := range slices.Sorted(maps.Keys(needs)) {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; %s", err, needs[program])
		}
	}
	return nil
}

func (p *Plan) buildsImage() bool { return p.image == "" && !p.Preview }

// Run deploys the stack. After a preview, it returns nil.
func (p *Plan) Run(ctx context.Context) (*Outputs, error) {
	p.Settings.Keys = "gestalt/" + p.Stack // as template.yaml expects
	account, err := p.Settings.Config(ctx)
	if err != nil {
		return nil, err
	}
	p.Settings.Region = account.Region
	build, err := os.MkdirTemp("", "gestalt-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(build)
	if err := p.command(ctx, "sam", "build", "--build-dir", build).Run(); err != nil {
		return nil, fmt.Errorf("sam build: %w", err)
	}
	if p.Preview {
		return nil, p.apply(ctx, build, "--no-execute-changeset")
	}
	// The keys are not the stack's, so that deleting it leaves them.
	vault := secrets.New(account, p.Settings.Keys)
	vault.KMSKey = p.Parameters["KmsKeyArn"]
	if err := keys.Ensure(ctx, vault); err != nil {
		return nil, err
	}
	if err := p.apply(ctx, build, map[bool]string{true: "--no-confirm-changeset", false: "--confirm-changeset"}[p.Unattended]); err != nil {
		return nil, err
	}
	return p.finish(ctx, account)
}

func (p *Plan) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdout, command.Stderr = p.Source, p.Output, p.Output
	command.Env = append(os.Environ(), "SAM_CLI_TELEMETRY=0", "CGO_ENABLED=0", "GOFLAGS=-tags=lambda.norpc -ldflags=-s "+os.Getenv("GOFLAGS"))
	return command
}

func (p *Plan) target() []string {
	args := []string{"--stack-name", p.Stack, "--region", p.Settings.Region}
	if p.Settings.Profile != "" {
		args = append(args, "--profile", p.Settings.Profile)
	}
	return args
}

func (p *Plan) apply(ctx context.Context, build, mode string) error {
	args := slices.Concat([]string{
		"deploy", "--template-file", filepath.Join(build, "template.yaml"), "--resolve-s3", "--capabilities", "CAPABILITY_IAM",
		"--no-fail-on-empty-changeset", mode,
	}, p.target())
	for i, name := range slices.Sorted(maps.Keys(p.Parameters)) {
		if i == 0 {
			args = append(args, "--parameter-overrides")
		}
		args = append(args, name+`="`+strings.ReplaceAll(p.Parameters[name], `"`, `\"`)+`"`)
	}
	command := p.command(ctx, "sam", args...)
	command.Stdin = os.Stdin
	if err := command.Run(); err != nil {
		return fmt.Errorf("sam deploy: %w", err)
	}
	return nil
}

// finish reads the stack's outputs, and gives its jobs their image.
func (p *Plan) finish(ctx context.Context, account aws.Config) (*Outputs, error) {
	var printed bytes.Buffer
	command := p.command(ctx, "sam", append([]string{"list", "stack-outputs", "--output", "json"}, p.target()...)...)
	command.Stdout = &printed
	var list []struct{ OutputKey, OutputValue string }
	err := command.Run()
	if err == nil {
		err = json.Unmarshal(printed.Bytes(), &list)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the stack's outputs: %w", err)
	}
	values := map[string]string{}
	for _, output := range list {
		values[output.OutputKey] = output.OutputValue
	}
	if values["Bucket"] == "" {
		return nil, fmt.Errorf("the stack %s was not deployed", p.Stack)
	}
	p.Settings.Bucket, p.Settings.Table, p.Settings.Queues = values["Bucket"], values["Table"], values["Queues"]
	if image := values["ImageToPush"]; image != "" {
		if err := p.push(ctx, account, image, values["Device"]); err != nil {
			return nil, err
		}
	}
	return &Outputs{values["Url"], values["DistributionUrl"], p.Settings}, nil
}
