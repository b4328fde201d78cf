package deploy

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"gestalt/internal/batch"
	"gestalt/internal/home"
	"gestalt/internal/site"
	"gestalt/internal/store/folder"
)

// Adopt fills the plan from the home's last deploy, and checks it. A home has
// one deployment, so one that holds another is refused.
func (p *Plan) Adopt(ctx context.Context, dir string, config home.Config) error {
	last := config.Stack
	p.Stack = cmp.Or(p.Stack, last.Name, "gestalt")
	p.Settings.Region, p.Settings.Profile = cmp.Or(p.Settings.Region, config.AWS.Region), cmp.Or(p.Settings.Profile, config.AWS.Profile)
	var given bool
	if p.image, given = p.Parameters["Image"]; !given {
		p.image = last.Image
	}
	sites, _, err := site.List(ctx, home.LocalStore(dir))
	if err != nil {
		return err
	}
	batches, err := batch.List(ctx, home.LocalStore(dir))
	if err != nil {
		return err
	}
	another := config.AWS.Bucket != "" && (last.Name != p.Stack || config.AWS.Region != p.Settings.Region)
	if another || last.Name == "" && len(sites)+len(batches) > 0 {
		return fmt.Errorf("%s holds another deployment; give this stack a home of its own with --home", dir)
	}
	return p.check()
}

// Record points the home at the stack.
func (p *Plan) Record(ctx context.Context, dir string, outputs *Outputs) error {
	settings, err := toml.Marshal(map[string]any{"aws": outputs.Settings, "stack": home.Stack{Name: p.Stack, Image: p.image}})
	if err != nil {
		return err
	}
	if err := folder.Store(dir).Put(ctx, home.StackFile, append([]byte("# Written by `gestalt deploy`.\n"), settings...)); err != nil {
		return err
	}
	return home.WriteConfig(ctx, dir)
}
