package cli

import "github.com/spf13/cobra"

func studyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study",
		Short: "Make, run and analyse a comprehension study",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(studyNewCommand(a), studySimulateCommand(a), studyServeCommand(a), studyExportCommand(a), studyReportCommand(a), studyTraceCommand(a))
	return cmd
}
