package main

import (
	"context"
	"flag"
	"fmt"
)

func fillCommand(flags *flag.FlagSet) runFunc {
	var sel selection
	sel.declare(flags)

	return func(ctx context.Context, b *bench, subjects []subject) error {
		rows := [][]any{{"subject", "sites", red, green, noBuild}}
		unbuilt := 0
		err := sel.each(ctx, b, subjects, "list", func(o *oracle, r result) error {
			if err := o.answerAll(ctx, r.Mutants); err != nil {
				return err
			}
			counts := map[outcome]int{}
			for _, m := range r.Mutants {
				a := o.answers(m)[0]
				counts[a.Outcome]++
				if a.Outcome == noBuild {
					b.printf("%s: %s: %v\n%s\n", o.name, noBuild, m, a.Output)
				}
			}
			rows = append(rows, []any{o.name, len(r.Mutants), counts[red], counts[green], counts[noBuild]})
			unbuilt += counts[noBuild]
			return nil
		})
		if len(rows) > 1 {
			b.printTable(rows)
		}
		if err == nil && unbuilt > 0 {
			return fmt.Errorf("%w: %d unviable", errDoesNotHold, unbuilt)
		}
		return err
	}
}
