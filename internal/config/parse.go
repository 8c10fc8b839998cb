package config

import (
	"maps"
	"slices"
	"strings"
)

// version is the only version of the file that this naysay reads.
const version = 1

// parse reads the text of naysay.toml, which messages call name.
func parse(name string, text []byte) (*Config, error) {
	top, err := decode(name, text)
	if err != nil {
		return nil, err
	}
	// Check the version first, so that the new keys of a newer file are not reported as typos.
	if v := top.field("version"); v.data != nil {
		checkVersion(v)
	}
	c := &Config{}
	refuseMisplacedKeys(top, "[sweep]", c.Sweep.readers())
	refuseMisplacedKeys(top, "[python]", c.Python.readers())
	refuseMisplacedKeys(top, "[javascript]", c.JavaScript.readers())
	refuseMisplacedKeys(top, "[sandbox]", c.Sandbox.readers())
	top.table(readers{
		"version":    checkVersion,
		"sweep":      func(v value) { v.table(c.Sweep.readers()) },
		"floor":      c.readFloors,
		"exclude":    c.readExcludes,
		"mutant":     c.readMutants,
		"sandbox":    func(v value) { v.table(c.Sandbox.readers()) },
		"python":     func(v value) { v.table(c.Python.readers()) },
		"javascript": func(v value) { v.table(c.JavaScript.readers()) },
		"detector":   c.readDetectors,
		"rule":       c.readRules,
		"forge":      c.Forge.read,
		"model":      c.readModel,
		"adversary":  c.readAdversary,
	})
	if top.doc.mistake != nil {
		return nil, top.doc.mistake
	}
	return c, nil
}

// refuseMisplacedKeys refuses keys that belong under header but were written at the top level.
func refuseMisplacedKeys(top value, header string, known readers) {
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if v := top.field(key); v.data != nil {
			v.refuse("unknown key %q outside a table", key).hint("put it under %s", header)
		}
	}
}

func checkVersion(v value) {
	switch n, _ := as[int64](v, "a whole number"); {
	case n > version:
		v.refuse("version %d needs a newer naysay; this one reads version %d", n, version).hint("upgrade naysay")
	case n < version:
		v.refuse("there is no version %d", n).hint("write version = %d", version)
	}
}

func (s *Sweep) readers() readers {
	return readers{
		"ops": func(v value) {
			s.Ops, s.OpsPlace = v.names(), v.place()
			if len(s.Ops) == 0 {
				v.refuse("ops is empty, so nothing would be mutated").hint("leave the key out for the default")
			}
		},
		"min_score":  func(v value) { s.MinScore = new(v.score()) },
		"helpers":    func(v value) { s.Helpers, s.HelpersPlace = v.names(), v.place() },
		"own_tests":  func(v value) { s.OwnTests = v.boolean() },
		"skip":       func(v value) { s.Skip = v.regexp() },
		"timeout":    func(v value) { s.Timeout = v.duration() },
		"max_memory": func(v value) { s.MaxMemory = v.size() },
		"test_args":  func(v value) { s.TestArgs = v.strings() },
		"include":    func(v value) { s.Include, s.IncludePlace = v.globs(), v.place() },
	}
}

func (c *Config) readFloors(v value) {
	paths := uniqueNames{}
	for _, table := range v.tables() {
		floor := Floor{Place: table.place()}
		table.record("[[floor]]", readers{
			"path":      func(v value) { floor.Path = v.path() },
			"min_score": func(v value) { floor.MinScore = v.score() },
		})
		paths.add(table, floor.Path, "%q already has a floor")
		c.Floors = append(c.Floors, floor)
	}
}

func (c *Config) readExcludes(v value) {
	for _, table := range v.tables() {
		exclude := Exclude{Place: table.place()}
		if table.field("folder").data != nil {
			c.Excludes = append(c.Excludes, readFolderExclude(table))
			continue
		}
		table.record("[[exclude]]", readers{
			"file":     func(v value) { exclude.File = v.path() },
			"fragment": func(v value) { exclude.Fragment = v.text() },
			"matches":  func(v value) { exclude.Matches = v.count() },
			"reason":   func(v value) { exclude.Reason = v.text() },
			"operator": func(v value) { exclude.Operator = strings.TrimSpace(v.text()) },
		}, "operator")
		c.Excludes = append(c.Excludes, exclude)
	}
}

func readFolderExclude(table value) Exclude {
	exclude := Exclude{Place: table.place()}
	table.record("[[exclude]]", readers{
		"folder": func(v value) {
			if exclude.Folder = v.path(); exclude.Folder == "." {
				v.refuse("folder is the whole project, so nothing would be left to score").hint("name a folder in it")
			}
		},
		"reason": func(v value) { exclude.Reason = v.text() },
	})
	return exclude
}

func (c *Config) readMutants(v value) {
	for _, table := range v.tables() {
		declared := Declared{Place: table.place()}
		table.record("[[mutant]]", readers{
			"invariant": func(v value) { declared.Invariant = v.text() },
			"file":      func(v value) { declared.File = v.path() },
			"find":      func(v value) { declared.Find = v.text() },
			"replace":   func(v value) { declared.Replace, _ = as[string](v, "a string") },
		})
		c.Mutants = append(c.Mutants, declared)
	}
}
