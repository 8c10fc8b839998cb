package risk

import "github.com/naysay/naysay/internal/mutant"

// kinds has the points that a mutant starts from, by its operator or else its family.
var kinds = map[string]sign{
	"refusal":             {30, "it is the code's own decision"},
	"refusal.pass":        {5, "it only passes on an error"},
	"refusal.delegate":    {10, "it only passes on an error"},
	"refusal.assert":      {20, "it is an assertion"},
	"refusal.attachment":  {40, "it guards a whole route or function"},
	"refusal.scope":       {40, "it keeps a query to the caller's own rows"},
	"refusal.fallthrough": {35, "without it the work is done after the refusal"},
	"refusal.sanitiser":   {35, "it makes a value safe to use"},
	"refusal.shortcut":    {25, "it lets a caller skip the checks below it"},
	"refusal.constraint":  {22, "it is a rule of a schema"},
	"auth":                {30, "it decides who may do something"},
	"clock":               {20, "it depends on the time"},
	"cardinality":         {20, "it makes a check cover all items"},
}

func kindOf(m *mutant.Mutant) sign {
	if s, ok := kinds[m.Operator]; ok {
		return s
	}
	if s, ok := kinds[mutant.Family(m.Operator)]; ok {
		return s
	}
	return sign{8, "it changes ordinary logic"}
}

func isPassedOn(m *mutant.Mutant) bool {
	return m.Operator == mutant.PassOperator || m.Operator == "refusal.delegate"
}
