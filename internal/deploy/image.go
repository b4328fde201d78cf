package deploy

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
)

// push builds the generator's image, and sends it to the stack's repository.
func (p *Plan) push(ctx context.Context, account aws.Config, image, device string) error {
	granted, err := ecr.NewFromConfig(account).GetAuthorizationToken(ctx, &ecr.GetAuthorizationTokenInput{})
	if err == nil && len(granted.AuthorizationData) == 0 {
		err = errors.New("no token was given")
	}
	var credentials []byte
	if err == nil {
		credentials, err = base64.StdEncoding.DecodeString(aws.ToString(granted.AuthorizationData[0].AuthorizationToken))
	}
	if err != nil {
		return fmt.Errorf("logging in to the image repository: %w", err)
	}
	user, password, _ := strings.Cut(string(credentials), ":")
	registry, _, _ := strings.Cut(image, "/")
	for _, args := range [][]string{
		{"build", "--platform", "linux/amd64", "--file", "infra/Dockerfile", "--target", device, "--tag", image, "."},
		{"login", "--username", user, "--password-stdin", registry},
		{"push", image},
	} {
		command := p.command(ctx, "docker", args...)
		if args[0] == "login" {
			command.Stdin = strings.NewReader(password)
		}
		if err := command.Run(); err != nil {
			return fmt.Errorf("docker %s: %w; the stack is up, but its jobs have no image until deploy is run again", args[0], err)
		}
	}
	return nil
}
