package finder

// statements cuts a file into statements, with their parentheses grouped.
func statements(all tokens) (list []tokens) {
	for len(all) > 0 {
		n := statementLength(all)
		if statement, ok := grouped(all[:n]); ok {
			list = append(list, statement)
		}
		all = all.from(n + 1)
	}
	return list
}

// statementLength returns the number of tokens in the first statement. A routine's whole body counts as
// part of it, so a table that the routine creates yields no site.
func statementLength(rest tokens) int {
	routine, depth := isRoutine(rest), 0
	for i, t := range rest {
		switch {
		case t.kind == boundary, t.kind == terminator && (depth <= 0 || t.value != ";"):
			return i
		case !routine || rest.at(i-1).value == "." || rest.at(i-1).value == "END":
		case t.value == "BEGIN" || t.value == "CASE":
			depth++
		case t.value == "END" && !rest[i:].starts("END IF", "END LOOP", "END WHILE", "END REPEAT"):
			depth--
		}
	}
	return len(rest)
}

func isRoutine(t tokens) bool {
	return t.starts("CREATE") && t[1:].skip("OR REPLACE", "TEMP", "TEMPORARY", "DEFINER = _ @ _", "DEFINER = _").starts("TRIGGER", "FUNCTION", "PROCEDURE", "EVENT")
}

// maxNesting is far beyond any schema, and keeps recursion over groups bounded.
const maxNesting = 1000

// grouped fails if the parentheses do not pair.
func grouped(flat tokens) (current tokens, ok bool) {
	var open []token
	for _, t := range flat {
		switch {
		case t.value == "(" && len(open) == maxNesting, t.value == ")" && len(open) == 0:
			return nil, false
		case t.value == "(":
			// Until the group closes, it holds the tokens that come before it.
			t.inside, current = current, nil
			open = append(open, t)
		case t.value == ")":
			left := open[len(open)-1]
			open = open[:len(open)-1]
			current = append(left.inside, token{kind: group, start: left.start, end: t.end, value: "()", inside: current})
		default:
			current = append(current, t)
		}
	}
	return current, len(open) == 0
}
