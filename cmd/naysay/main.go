// Command naysay proves that a project's checks can say no.
package main

import (
	"os"

	"github.com/naysay/naysay/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
