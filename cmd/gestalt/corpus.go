package main

import (
	"bytes"
	"context"
	"os"

	"github.com/spf13/cobra"

	"gestalt/generator/survey"
)

func (a *app) corpusCommand() *cobra.Command {
	var html string
	f := jobFlags{kind: "mooney", count: 1}
	check := &cobra.Command{
		Use: "check DIR", Short: "Report what a photo folder holds, and how many challenges it can carry", Args: cobra.ExactArgs(1),
		Long: "Report a photo folder's counts by class, its duplicates, missing masks and look-alike classes, the\n" +
			"pictures that are poor in two tones, and how many challenges it can carry. It changes nothing there.",
		Example: "  gestalt corpus check ./photos --html photos.html",
		RunE: action(func(ctx context.Context, args []string) error {
			if args[0] == "" {
				return wrong("name a folder")
			}
			job, err := a.homelessJob(&f)
			if err != nil {
				return err
			}
			job.Photos = args[0]
			report, err := survey.Run(ctx, job.OnMachine(), html != "")
			if err != nil {
				return err
			}
			if err := a.show(report, report.Table); err != nil || html == "" {
				return err
			}
			var page bytes.Buffer
			if err := report.HTML(&page); err != nil {
				return err
			}
			return os.WriteFile(html, page.Bytes(), 0o600)
		}),
	}
	check.Flags().StringVar(&html, "html", "", "also write a gallery to this `file`, from which pictures can be left out")
	check.Flags().IntVar(&f.threads, "threads", 0, "how many cores to use (default all)")
	check.Flags().StringVar(&f.device, "device", "", "where models run: cpu or cuda (default cpu)")
	return group("corpus", "Check a photo folder", check.Example, check)
}
