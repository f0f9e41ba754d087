package cli

import "github.com/spf13/cobra"

func studyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study",
		Short: "Make, run and analyse a comprehension study",
		Example: `  educe study new churn.pl examples/churn/churn.csv -o study.yaml
  educe study serve study.yaml
  educe study report study.yaml --html report.html`,
		RunE: needsCommand,
	}
	cmd.AddCommand(studyNewCommand(a), studySimulateCommand(a), studyServeCommand(a), studyExportCommand(a), studyReportCommand(a), studyTraceCommand(a))
	return cmd
}
