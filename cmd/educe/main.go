// Educe learns rules that people can read. Run "educe help" for its commands.
package main

import (
	"os"

	"github.com/educe-ilp/educe/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
