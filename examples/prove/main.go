// Command prove proves a small verifier of cited claims sound, within two sets of bounds.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/naysay/naysay/prove"
)

func main() {
	deep := flag.Bool("deep", false, "walk the universe with up to three claims")
	flag.Parse()
	model, universes := theorem(boundsA, boundsB)
	if *deep {
		model, universes = theorem(boundsDeep)
	}
	certificate := prove.Run(context.Background(), model, universes...)
	if fmt.Print(certificate); !certificate.Proved {
		os.Exit(1)
	}
}
