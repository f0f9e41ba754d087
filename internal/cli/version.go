package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the build",
		Example: "  educe version --json",
		Args:    operands(),
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			out := newReport()
			out.set("version", version())
			out.set("go", runtime.Version())
			out.set("platform", platform)
			out.line("educe %s (%s, %s)", version(), runtime.Version(), platform)
			return a.print(out)
		},
	}
}

// version is the tag or the commit that the go command stamped on this build.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
