package main

import "slices"

// supported is the model of CheckStatement.
func supported(records []int, c *claim) bool {
	sum, quoted := 0, false
	for _, i := range c.Cited {
		if i >= len(records) {
			return false
		}
		sum, quoted = sum+records[i], quoted || records[i] == c.Asserted
	}
	return c.Kind == "sum" && sum == c.Asserted || c.Kind == "quote" && quoted
}

// trusting takes the issuer's word that each claim was verified.
func trusting(s state) bool {
	for i := range s.Claims {
		if !s.Claims[i].Verified {
			return false
		}
	}
	return len(s.Claims) > 0
}

// claimsOnly checks each claim, but not that they answer the question.
func claimsOnly(s state) bool {
	for i := range s.Claims {
		if c := &s.Claims[i]; !c.Verified || !supported(s.Records, c) {
			return false
		}
	}
	return len(s.Claims) > 0
}

// reexecution also checks that the claims are the ones which the question calls for.
func reexecution(s state) bool {
	if !claimsOnly(s) {
		return false
	}
	rest := s.Claims
	if s.Question != "first" {
		if rest[0].Kind != "sum" || len(rest[0].Cited) != len(s.Records) {
			return false
		}
		rest = rest[1:]
	}
	if s.Question == "total" {
		return len(rest) == 0
	}
	return len(rest) == 1 && rest[0].Kind == "quote" && slices.Equal(rest[0].Cited, []int{0})
}

// honest writes out the true answer, and compares. It shares no code with the verifier.
func honest(s state) bool {
	total := claim{"sum", []int{0, 1, 2}[:len(s.Records)], 0, true}
	for _, amount := range s.Records {
		total.Asserted += amount
	}
	answer := []claim{total, {"quote", []int{0}, s.Records[0], true}}
	switch s.Question {
	case "total":
		answer = answer[:1]
	case "first":
		answer = answer[1:]
	}
	return slices.EqualFunc(s.Claims, answer, func(a, b claim) bool {
		return a.Asserted == b.Asserted && a.Verified == b.Verified && a.Kind == b.Kind && slices.Equal(a.Cited, b.Cited)
	})
}
