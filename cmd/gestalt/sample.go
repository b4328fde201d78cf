package main

import (
	"context"
	"iter"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/generator/export"
	"gestalt/generator/kind"
	"gestalt/internal/challenge"
	"gestalt/internal/home"
)

// noiseFlags are the settings that only sample offers.
type noiseFlags struct {
	plain, noPerturb, everyLook     bool
	preset, method, layout, stylist string
	noise                           kind.Noise
	fusion                          []float64
}

func (n noiseFlags) apply(job *generator.Job) error {
	if n.layout != "" {
		if err := job.Layout.UnmarshalText([]byte(n.layout)); err != nil {
			return wrong("--layout: %w", err)
		}
	}
	n.noise.Method = kind.Method(n.method)
	switch {
	case n.preset != "" && n.preset != "paper":
		return wrong("--preset must be paper, not %q", n.preset)
	case !slices.Contains([]kind.Method{"", kind.MAPFN, kind.FGSM, kind.PGD}, n.noise.Method):
		return wrong("--method must be mapfn, fgsm or pgd, not %q", n.method)
	case !(n.noise.Epsilon >= 0 && n.noise.Epsilon <= 255):
		return wrong("--epsilon must be above 0 and at most 255, not %v", n.noise.Epsilon)
	case n.noise.Rounds < 0 || n.noise.Rounds > 50:
		return wrong("--rounds must be from 1 to 50, not %d", n.noise.Rounds)
	case n.fusion != nil && (len(n.fusion) != len(n.noise.Fusion) || !(slices.Max(n.fusion) > 0)):
		return wrong("--fusion takes five weights, not all zero, such as 0,0,0,1,0")
	case n.layout != "" && job.Kind.Layout == kind.Layout{}:
		return wrong("--layout does not apply to %s", job.Kind.Name)
	case n.everyLook && !job.Kind.VariesLook:
		return wrong("--every-look does not apply to %s", job.Kind.Name)
	case n.stylist != "fast" && n.stylist != "gatys":
		return wrong("--stylist must be fast or gatys, not %q", n.stylist)
	case n.plain:
		job.Defences = kind.Plain
	case n.noPerturb:
		job.Defences = kind.Unperturbed
	}
	copy(n.noise.Fusion[:], n.fusion)
	job.Noise, job.Paper, job.Gatys, job.EveryLook = n.noise, n.preset == "paper", n.stylist == "gatys", n.everyLook
	return nil
}

func (a *app) sampleCommand() *cobra.Command {
	var f jobFlags
	var n noiseFlags
	var out string
	command := &cobra.Command{
		Use: "sample", Short: "Render challenges into a folder, without publishing them", Args: cobra.NoArgs,
		Long: "Render challenges into a folder, with their answers and a gallery. It needs no home.\n" +
			"A seed gives the same challenges anywhere, and the same answers at every level of defence.",
		Example: "  gestalt sample --kind text --count 30 --out look\n" +
			"  gestalt sample --kind grid --photos ./photos --seed 7 --plain --out plain\n" +
			"  gestalt sample --kind grid --method pgd --epsilon 8 --rounds 10 --out pgd",
		RunE: action(func(ctx context.Context, _ []string) error {
			job, err := a.homelessJob(&f)
			if err != nil {
				return err
			}
			if err := n.apply(&job); err != nil {
				return err
			}
			return a.export(out, job.Recipe(f.seed), job.Challenges(ctx, generator.PublicSeeds(f.seed)))
		}),
	}
	f.add(command, 30)
	_ = command.MarkFlagRequired("kind")
	addOut(command, &out)
	flags := command.Flags()
	flags.BoolVar(&n.plain, "plain", false, "leave out every defence: clean text, natural photos")
	flags.BoolVar(&n.noPerturb, "no-perturb", false, "leave out the adversarial noise and the screening")
	flags.BoolVar(&n.everyLook, "every-look", false, "give each challenge a look of its own")
	flags.StringVar(&n.preset, "preset", "", "`paper` uses the settings of the kind's paper")
	flags.StringVar(&n.method, "method", "", "how the noise is made: mapfn, fgsm or pgd (default by kind)")
	flags.Float64Var(&n.noise.Epsilon, "epsilon", 0, "the noise's size, out of 255 (default by kind)")
	flags.IntVar(&n.noise.Rounds, "rounds", 0, "the method's number of rounds, k (default by kind)")
	flags.Float64SliceVar(&n.fusion, "fusion", nil, "MAPFN's five `weights` for FGM, FGSM, I-FGSM, MI-FGSM and JSMA")
	flags.StringVar(&n.layout, "layout", "", "the options of grid or style, as `ROWSxCOLUMNS` (default by kind)")
	flags.StringVar(&n.stylist, "stylist", "fast", "how pictures are restyled: fast, or gatys for 100 rounds of optimisation")
	command.MarkFlagsMutuallyExclusive("plain", "no-perturb")
	return command
}

func (a *app) exportCommand() *cobra.Command {
	var out string
	var live bool
	command := &cobra.Command{
		Use: "export BATCH", Short: "Write a batch's never-issued sample to a folder", Args: cobra.ExactArgs(1),
		Example: "  gestalt export text-20270105-120000-k3v7qa --out look",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
			m, err := h.Manifest(ctx, args[0])
			if err != nil {
				return err
			}
			part := m.Held(h.Store)
			if live {
				part = m.Live(h.Store)
				warn("these challenges stay in service; whoever reads the export can pass them")
			}
			return a.export(out, object{"batch": m.ID, "kind": m.Kind, "live": live}, part.Challenges(ctx))
		}),
	}
	addOut(command, &out)
	command.Flags().BoolVar(&live, "live", false, "export the real challenges with their answers, which stay in service")
	return command
}

func addOut(command *cobra.Command, out *string) {
	command.Flags().StringVar(out, "out", "", "the `folder` to write")
	_ = command.MarkFlagRequired("out")
}

func (a *app) export(dir string, recipe any, challenges iter.Seq2[challenge.Challenge, error]) error {
	if dir == "" {
		return wrong("--out must name a folder")
	}
	count, err := export.Write(dir, recipe, challenges)
	if err != nil {
		return err
	}
	return a.say(object{"out": dir, "count": count}, "Wrote %d challenges. Open %s to see them.", count, filepath.Join(dir, "index.html"))
}
