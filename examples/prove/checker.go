package main

import (
	"errors"
	"fmt"
	"math/big"
)

// A Record is one entry of the books.
type Record struct {
	ID     string
	Amount int
}

// A Statement is a figure in a report, with the IDs of the records behind it.
type Statement struct {
	Kind   string // "sum" or "quote"
	Cites  []string
	Amount int
}

// CheckStatement returns nil if the records support s, and otherwise says why not.
func CheckStatement(records []Record, s Statement) error {
	if s.Kind != "sum" && s.Kind != "quote" {
		return fmt.Errorf("unknown kind of statement %q", s.Kind)
	}
	if len(s.Cites) == 0 {
		return errors.New("the statement cites no record")
	}
	byID := make(map[string][]Record, len(records))
	for _, r := range records {
		byID[r.ID] = append(byID[r.ID], r)
	}
	cited := make(map[string]bool, len(s.Cites))
	total, quoted := new(big.Int), false // an int could wrap round to the stated amount
	for _, id := range s.Cites {
		if cited[id] {
			return fmt.Errorf("record %q is cited twice", id)
		}
		cited[id] = true
		if len(byID[id]) == 0 {
			return fmt.Errorf("record %q does not exist", id)
		}
		for _, r := range byID[id] {
			total.Add(total, big.NewInt(int64(r.Amount)))
			quoted = quoted || r.Amount == s.Amount
		}
	}
	if s.Kind == "sum" && total.Cmp(big.NewInt(int64(s.Amount))) != 0 {
		return fmt.Errorf("the cited records add up to %d, not %d", total, s.Amount)
	}
	if s.Kind == "quote" && !quoted {
		return fmt.Errorf("no cited record has the amount %d", s.Amount)
	}
	return nil
}
