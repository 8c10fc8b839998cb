package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
)

func oracleCommand(flags *flag.FlagSet) runFunc {
	var sel selection
	sel.declare(flags)
	repeats := flags.Int("repeats", 5, "runs, made alone, of each mutant that does not agree")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		rows := [][]any{{"subject", "sites", agree, disagree, setAside, unviable, "oracle s", "naysay s"}}
		var disagreeing, unbuilt int
		err := sel.each(ctx, b, subjects, "sweep", func(o *oracle, r result) error {
			c, err := o.compare(ctx, r.Mutants, *repeats)
			if err != nil {
				return err
			}
			for _, finding := range c.findings {
				b.printf("%s\n", finding)
			}
			if c.counts[setAside] == c.sites {
				return errors.New("nothing was compared")
			}
			swept := "-"
			if r.elapsed > 0 {
				swept = fmt.Sprintf("%.1f", r.elapsed.Seconds())
			}
			rows = append(rows, []any{
				o.name, c.sites, c.counts[agree], c.counts[disagree], c.counts[setAside], c.counts[unviable],
				fmt.Sprintf("%.1f", c.seconds), swept,
			})
			disagreeing += c.counts[disagree]
			unbuilt += c.counts[unviable]
			return nil
		})
		if len(rows) > 1 {
			b.printTable(rows)
		}
		if err == nil && disagreeing+unbuilt > 0 {
			return fmt.Errorf("%w: %d disagree, %d unviable", errDoesNotHold, disagreeing, unbuilt)
		}
		return err
	}
}
