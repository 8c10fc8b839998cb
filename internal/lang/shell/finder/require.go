package finder

import "mvdan.cc/sh/v3/syntax"

// requireEdits mutates each ${VAR:?why} of a statement that is there only to check or to assign.
func requireEdits(s statement) (edits []edit) {
	for _, word := range checkedWords(s.Cmd) {
		for _, part := range parts(word) {
			p, ok := part.(*syntax.ParamExp)
			if !ok || p.Exp == nil || p.Param == nil || p.Exp.Op != syntax.ErrorUnset && p.Exp.Op != syntax.ErrorUnsetOrNull {
				continue
			}
			mark := int(p.Rbrace.Offset()) - 1
			if p.Exp.Word != nil {
				mark = start(p.Exp.Word) - 1
			}
			content := s.script.Bytes
			if content[mark] != '?' {
				continue
			}
			opening := string(content[start(p):mark])
			edits = append(edits, edit{
				operator: opRequire, detail: " " + opening,
				command: string(content[start(s.Cmd):start(p)]) + opening + "-}" + string(content[end(p):end(s.Cmd)]),
				status:  `"` + opening + `+0}"`, unprobed: p.Index != nil && hasEffects(p.Index),
			})
		}
	}
	// The edit copies the command's text, so a redirection among its words would appear twice.
	for _, r := range s.Redirs {
		if start(s.Cmd) < start(r) && start(r) < end(s.Cmd) {
			return nil
		}
	}
	return edits
}

func checkedWords(cmd syntax.Command) (words []*syntax.Word) {
	var assigns []*syntax.Assign
	switch c := cmd.(type) {
	case *syntax.DeclClause:
		assigns = c.Args
	case *syntax.CallExpr:
		switch name, args := called(c); name {
		case ":", "true", "local", "export", "readonly":
			return args
		}
		if len(c.Args) == 0 {
			assigns = c.Assigns
		}
	}
	for _, assign := range assigns {
		words = append(words, assign.Value)
	}
	return words
}
