package main

import (
	"context"
	"flag"
)

func ratioCommand(flags *flag.FlagSet) runFunc {
	most := flags.Float64("max", 0, "fail if an edit and a sweep take more than this many `cycles`")

	return cycleCommand(flags, func(_ context.Context, ed editor) ([]timing, error) {
		// The second shows what go's build cache saves.
		return []timing{{"edit, sweep", ed.editedSweep, *most}, {"sweep, unchanged", ed.sweep, 0}}, nil
	})
}
