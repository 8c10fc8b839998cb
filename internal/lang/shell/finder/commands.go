package finder

import (
	"io/fs"
	"os"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Commands returns the commands of a script that only joins simple commands with &&, such as the test
// script in a package.json. Each command is its assignments followed by its words, expanded as a shell
// in dir would. plain is false if the script does anything more.
func Commands(script, dir string) (commands [][]string, plain bool) {
	tree, err := parseAnyDialect([]byte(script))
	if err != nil {
		return nil, false
	}
	settings := &expand.Config{
		Env:      expand.ListEnviron(append(os.Environ(), "PWD="+dir)...),
		ReadDir2: func(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) },
	}
	var add func(*syntax.Stmt) bool
	add = func(statement *syntax.Stmt) bool {
		if statement.Negated || statement.Background || len(statement.Redirs) > 0 {
			return false
		}
		switch command := statement.Cmd.(type) {
		case *syntax.BinaryCmd:
			return command.Op == syntax.AndStmt && add(command.X) && add(command.Y)
		case *syntax.CallExpr:
			words, ok := wordsOf(settings, command)
			commands = append(commands, words)
			return ok
		}
		return false
	}
	// $PWD would expand to the project's folder and not the mirror's, and only npm sets the npm_
	// variables.
	plain = !strings.Contains(script, "PWD") && !strings.Contains(script, "npm_")
	for _, statement := range tree.Stmts {
		plain = add(statement) && plain
	}
	// Commands joined by a semicolon are not plain: the first one's exit status is ignored.
	return commands, plain && len(tree.Stmts) <= 1
}

func wordsOf(settings *expand.Config, call *syntax.CallExpr) (words []string, ok bool) {
	for _, assign := range call.Assigns {
		value, err := expand.Literal(settings, assign.Value)
		if err != nil || assign.Name == nil || assign.Array != nil {
			return nil, false
		}
		words = append(words, assign.Name.Value+"="+value)
	}
	fields, err := expand.Fields(settings, call.Args...)
	return append(words, fields...), err == nil
}
