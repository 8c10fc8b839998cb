package main

import (
	"math"
	"testing"
)

func TestCheckStatement(t *testing.T) {
	records := []Record{{"rent", 900}, {"food", 250}, {"refund", -50}, {"tea", 2}, {"tea", 3}}
	for _, c := range []struct {
		name    string
		s       Statement
		refusal string
	}{
		{"sum", Statement{"sum", []string{"rent", "refund"}, 850}, ""},
		{"quote", Statement{"quote", []string{"food", "rent"}, 250}, ""},
		{"shared ID", Statement{"sum", []string{"tea"}, 5}, ""},
		{"unknown kind", Statement{"mean", []string{"rent"}, 900}, `unknown kind of statement "mean"`},
		{"no citation", Statement{"sum", nil, 0}, "the statement cites no record"},
		{"cited twice", Statement{"sum", []string{"rent", "rent"}, 1800}, `record "rent" is cited twice`},
		{"missing record", Statement{"quote", []string{"rent", "fuel"}, 900}, `record "fuel" does not exist`},
		{"wrong sum", Statement{"sum", []string{"rent", "food"}, 900}, "the cited records add up to 1150, not 900"},
		{"uncited quote", Statement{"quote", []string{"food"}, 900}, "no cited record has the amount 900"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := ""
			if err := CheckStatement(records, c.s); err != nil {
				got = err.Error()
			}
			if got != c.refusal {
				t.Errorf("got %q, want %q", got, c.refusal)
			}
		})
	}
}

func TestCheckStatementDoesNotOverflow(t *testing.T) {
	records := []Record{{"a", math.MaxInt}, {"b", 1}}
	if CheckStatement(records, Statement{"sum", []string{"a", "b"}, math.MinInt}) == nil {
		t.Error("accepted a sum that wrapped round")
	}
}
