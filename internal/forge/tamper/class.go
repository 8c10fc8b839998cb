package tamper

import "slices"

// A Class is a kind of tamper.
type Class struct {
	Name string
	Role Role
	// Source cites the weakness, or a published case of it. docs/commands/forge.md explains the citations.
	Source string
}

// A Role says what it means if a verifier accepts a tamper.
type Role int

// The roles.
const (
	// A Lie is a false value of the right type. If one is refused, its field is bound.
	Lie Role = iota
	// A Weakening takes a value away. If accepted on a bound field, it is a forgery.
	Weakening
	// A Disguise writes a value in another form. It is a forgery if a lie is accepted in that form too.
	Disguise
	// A Stretch is an unusual false value. If accepted, it is a forgery, provided that every plain lie is
	// refused.
	Stretch
	// An Ambiguity is something that two parsers may read differently, or that the format may allow. If
	// accepted, it is a warning.
	Ambiguity
	// A Load is very large or deeply nested. The verifier may accept or refuse it, but must not crash or
	// hang.
	Load
)

// IsFalseValue reports whether the class's tampers give a field another value of its own type.
func (c *Class) IsFalseValue() bool { return c.Role == Lie || c.Role == Stretch }

// Named returns the class with a name, or nil.
func Named(name string) *Class {
	if i := slices.IndexFunc(Classes, func(c *Class) bool { return c.Name == name }); i >= 0 {
		return Classes[i]
	}
	return nil
}

// Classes lists every class.
var Classes []*Class

func class(name string, role Role, source string) *Class {
	c := &Class{name, role, source}
	Classes = append(Classes, c)
	return c
}

// The classes.
var (
	Change       = class("change", Lie, "CWE-345; CAPEC-148")
	UnknownLabel = class("unknown-label", Lie, "CWE-478; GO-2022-0758")
	Dangle       = class("dangle", Lie, "CWE-1288")
	Time         = class("time", Lie, "CWE-672; TUF freeze, rollback and fast-forward")
	BadDigest    = class("bad-digest", Lie, "CWE-354")

	Delete       = class("delete", Weakening, "CWE-234, CWE-636; Hill, deleted stamps")
	Blank        = class("blank", Weakening, "CWE-230; GO-2026-4349")
	DropItem     = class("drop-item", Weakening, "CWE-1288; Hill, deleted checks")
	Hollow       = class("hollow", Weakening, "CWE-754; Hill, null artifact")
	Truncate     = class("truncate", Weakening, "CWE-238; JSONTestSuite")
	Remove       = class("remove", Weakening, "CWE-754")
	WrongKind    = class("wrong-kind", Weakening, "CWE-754")
	StripSeal    = class("strip-seal", Weakening, "CWE-347; CAPEC-475")
	Algorithm    = class("algorithm", Weakening, "CWE-757; RFC 8725, section 2.1")
	SelfKey      = class("self-key", Weakening, "CWE-807; CAPEC-473")
	KeyConfusion = class("key-confusion", Weakening, "CWE-347; RFC 8725, section 2.1")
	RepeatSigner = class("repeat-signer", Weakening, "CWE-694; GO-2022-1004")
	Downgrade    = class("downgrade", Weakening, "CWE-807")

	Retype    = class("retype", Disguise, "CWE-1287, CWE-241; Hill, numbers as strings; GO-2020-0017")
	Recase    = class("recase", Disguise, "CWE-178; Hill, severity labels")
	Lookalike = class("lookalike", Disguise, "CWE-1289, CWE-158, CWE-1007")

	Partial    = class("partial", Stretch, "CWE-187")
	OddNumber  = class("number", Stretch, "CWE-190, CWE-681; CAPEC-92")
	Transplant = class("transplant", Stretch, "RFC 8725, sections 2.7 and 2.8; TUF wrong software")
	Cross      = class("cross", Stretch, "CWE-639; OWASP API1:2023")

	Swap         = class("swap", Ambiguity, "TUF mix-and-match")
	RepeatItem   = class("repeat-item", Ambiguity, "CWE-694")
	Add          = class("add", Ambiguity, "CWE-349; GO-2022-0379")
	DuplicateKey = class("duplicate-key", Ambiguity, "CWE-462, CWE-436; Bishop Fox; Trail of Bits")
	KeyAlias     = class("key-alias", Ambiguity, "CWE-178; Trail of Bits; GO-2026-4569")
	Trailing     = class("trailing", Ambiguity, "CWE-436; Trail of Bits")
	Encoding     = class("encoding", Ambiguity, "CWE-176; CAPEC-267; JSONTestSuite")
	Extension    = class("extension", Ambiguity, "CWE-1286; JSONTestSuite")
	BadLine      = class("bad-line", Ambiguity, "CWE-390; GO-2026-5694")
	YAMLTyping   = class("yaml-typing", Ambiguity, "CWE-436")
	YAMLMerge    = class("yaml-merge", Ambiguity, "CWE-436")
	CSVShape     = class("csv-shape", Ambiguity, "CWE-230, CWE-231")
	CSVHeader    = class("csv-header", Ambiguity, "CWE-694, CWE-178")
	CSVQuoting   = class("csv-quoting", Ambiguity, "CWE-140, CWE-143")
	Smuggle      = class("smuggle", Ambiguity, "CWE-349; TUF extraneous dependencies; Hill, closure")
	Exchange     = class("exchange", Ambiguity, "TUF mix-and-match")
	Link         = class("link", Ambiguity, "CWE-59, CWE-61; CAPEC-132; Hill, symlink")
	Escape       = class("escape", Ambiguity, "CWE-23, CWE-36; CAPEC-139; GO-2022-1114")
	PathAlias    = class("path-alias", Ambiguity, "CWE-41; GO-2022-0936")
	RepeatEntry  = class("repeat-entry", Ambiguity, "CWE-694; ZipDiff")

	Nest        = class("nest", Load, "CWE-674, CWE-770; CAPEC-230, CAPEC-231")
	YAMLAliases = class("yaml-aliases", Load, "CAPEC-197; GO-2021-0061")
	Inflate     = class("inflate", Load, "CWE-409")
	Random      = class("random", Load, "")
)
