package main

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"gestalt/generator/audit"
)

func curvesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "curves [NAME=]REPORT...", Short: "Draw what `gestalt audit --adaptive --json` printed as one SVG picture, with a row for each kind", Args: cobra.MinimumNArgs(1),
		Long: "Draw what `gestalt audit --adaptive --json` printed as one SVG picture. NAME replaces the name of a report's bot.",
		RunE: func(_ *cobra.Command, args []string) error {
			var rows []audit.Result
			for _, arg := range args {
				name, path, renamed := strings.Cut(arg, "=")
				if !renamed {
					path = name
				}
				var report audit.Report
				data, err := os.ReadFile(path)
				if err == nil {
					err = json.Unmarshal(data, &report)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
				for _, result := range report.Kinds {
					for i := 0; renamed && i < len(result.Curves); i++ {
						result.Curves[i].Bot = name
					}
					if last := len(rows) - 1; last >= 0 && rows[last].Kind == result.Kind {
						rows[last].Curves = append(rows[last].Curves, result.Curves...)
					} else {
						rows = append(rows, result)
					}
				}
			}
			return audit.Curves(os.Stdout, rows...)
		},
	}
}
