package report

import (
	"math"
	"path"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/alecthomas/chroma/v2"
)

// A syntax describes just enough of a language to highlight it. Chroma's own lexers are not used: they can
// only be imported all together, which would parse 279 files at the start of every command.
type syntax struct {
	comment, text, keywords string
	anyCase                 bool
}

const (
	slashComment = `//.*|/\*[\s\S]*?(?:\*/|\z)`
	quotedLine   = `"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'`
	// A slash starts a regular expression only after an operator or "return". After an operand it is a
	// division.
	regexpLiteral = `(?=/)(?<=(?:[=(,:!&|?;{\[]|return) ?)/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/[a-z]*`
)

var syntaxes = map[string]syntax{
	"go": {comment: slashComment, text: quotedLine + "|`[^`]*`", keywords: `break case chan const continue default defer else
		fallthrough false for func go goto if import interface iota map nil package range return select struct switch true type var`},
	"python": {comment: `#.*`, text: `[rRbBfFuUtT]{0,2}(?:("""|''')(?:[^\\]|\\[\s\S])*?\1|` + quotedLine + `)`, keywords: `False None True and as assert async
		await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`},
	"javascript": {comment: slashComment, text: quotedLine + "|`(?:[^`\\\\]|\\\\[\\s\\S])*`|" + regexpLiteral, keywords: `abstract as async await break case catch
		class const continue declare default delete do else enum export extends false finally for from function if implements import in instanceof interface let new
		null of private protected public readonly return static super switch this throw true try type typeof undefined var void while yield`},
	"shell": {comment: `(?<![^\s;])#.*`, text: `\\.|"(?:[^"\\]|\\[\s\S])*"|'[^']*'`, keywords: `case do done elif else esac exit export fi for function if in
		local readonly return set then trap until while`},
	"sql": {comment: `--.*|/\*[\s\S]*?(?:\*/|\z)`, text: `'[^']*'`, anyCase: true, keywords: `abort add after alter and as before begin between by cascade case check
		constraint create default delete drop each else end exists for foreign from group having if in index insert into is join key like not null on or order primary
		raise references restrict row select set table then trigger unique update values view when where with`},
}

// syntaxByExtension gives the syntax of a file by its name. That also works for a file with only declared
// mutants, which have no language.
var syntaxByExtension = map[string]string{
	".go": "go", ".py": "python", ".sh": "shell", ".bash": "shell", ".sql": "sql", ".json": "javascript",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascript",
	".ts": "javascript", ".mts": "javascript", ".cts": "javascript", ".tsx": "javascript",
}

var lexers = sync.OnceValue(func() map[string]chroma.Lexer {
	all := map[string]chroma.Lexer{}
	for name, s := range syntaxes {
		all[name] = chroma.MustNewLexer(&chroma.Config{Name: name, CaseInsensitive: s.anyCase}, func() chroma.Rules {
			return chroma.Rules{"root": {
				{Pattern: `[\s(){}\[\],.:;=]+`, Type: chroma.Text, Mutator: untimed{}},
				{Pattern: s.comment, Type: chroma.Comment},
				{Pattern: s.text, Type: chroma.String},
				{Pattern: `\d[\w.]*`, Type: chroma.Number},
				{Pattern: chroma.Words(`(?<!\.)`, `\b`, strings.Fields(s.keywords)...), Type: chroma.Keyword},
				{Pattern: `(?>\w+)(?=\()`, Type: chroma.NameFunction},
				{Pattern: `\w+|.`, Type: chroma.Text},
			}}
		})
	}
	return all
})

// untimed removes chroma's time limit on a match. With it, a busy machine could write a different report.
type untimed struct{}

func (untimed) Mutate(*chroma.LexerState) error { return nil }

func (untimed) MutateLexer(rules chroma.CompiledRules, state string, own int) error {
	for _, rule := range rules[state] {
		rule.Regexp.MatchTimeout = math.MaxInt64
	}
	// Chroma calls a lexer mutator again and again until it removes itself.
	rules[state][own].Mutator = nil
	return nil
}

var tokenKinds = map[chroma.TokenType]byte{
	chroma.Comment: commentKind, chroma.String: stringKind, chroma.Number: numberKind, chroma.Keyword: keywordKind, chroma.NameFunction: functionKind,
}

// maxHighlighted is the size of the largest file that is highlighted. It is far above any hand-written
// file.
const maxHighlighted = 2 << 20

func (s *shownText) highlight(name, language string) {
	lexer := lexers()[syntaxByExtension[strings.ToLower(path.Ext(name))]]
	if lexer == nil {
		lexer = lexers()[language]
	}
	if lexer == nil || len(s.text) > maxHighlighted {
		return
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, s.text)
	if err != nil {
		panic("report: a syntax is wrong: " + err.Error())
	}
	at := 0
	for token := next(); token != chroma.EOF; token = next() {
		from := at
		for _, r := range token.Value {
			at += utf16.RuneLen(r)
		}
		if kind, coloured := tokenKinds[token.Type]; coloured {
			s.paint(from, at, kind)
		}
	}
}
