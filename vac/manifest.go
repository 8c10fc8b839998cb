package vac

import (
	"bytes"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

func (v *verifier) readManifest() {
	top, err := fs.ReadDir(v.fsys, ".")
	v.require(err)
	i := slices.IndexFunc(top, func(e fs.DirEntry) bool { return e.Name() == ManifestName })
	if i >= 0 && top[i].Type()&fs.ModeSymlink != 0 {
		v.stop(UnsafeBundle, ManifestName, "it is a link")
	}
	if i < 0 || !top[i].Type().IsRegular() {
		hint := ""
		for _, e := range top {
			if e.Name() != ManifestName && strings.EqualFold(e.Name(), ManifestName) {
				hint = "; " + e.Name() + " differs in letter case"
			}
		}
		v.stop(MissingManifest, ManifestName, "the bundle has no such file%s", hint)
	}
	v.walk()
	if v.tree[ManifestName].size > v.manifestBytes {
		v.overLimit(ManifestName, "a manifest may have %s", size(v.manifestBytes))
	}
	v.bundle.Manifest, err = readFile(v.fsys, ManifestName, v.manifestBytes)
	v.require(err)
	root, err := jsondoc.Parse(v.bundle.Manifest, v.jsonLimits())
	v.requireParsed(err, InvalidJSON, ManifestName)
	v.manifest = operand{root, &file{v, ManifestName}, InvalidJSON}.object().as(SchemaViolation)
}

// leaves visits every scalar below o, except inside the values in v.accounted. place is the total length
// of the keys that lead to o.
func (v *verifier) leaves(o operand, place int, visit func(operand)) {
	if place > v.placeBytes {
		v.overLimit(ManifestName, "the keys on the way to a value may have %s together", size(int64(v.placeBytes)))
	}
	switch kind := o.value.Kind(); {
	case v.accounted[o.value]:
	case kind == jsondoc.Object:
		for key, member := range o.members() {
			v.leaves(member, place+len(key), visit)
		}
	case kind == jsondoc.Array:
		for element := range o.elements() {
			v.leaves(element, place, visit)
		}
	default:
		visit(o)
	}
}

func (v *verifier) refuseDrafts() {
	v.leaves(v.manifest.as(DraftIncomplete), 0, func(leaf operand) {
		if bytes.HasPrefix(leaf.value.Bytes(), []byte("TODO(")) {
			leaf.refuse("is still to be written: %.200s", leaf.value.Text())
		}
	})
}

func (v *verifier) checkSchema() {
	b, m := &v.bundle, v.manifest
	claim, subject, protocol, results, replay := m.get("claim"), m.get("subject"), m.get("protocol"), m.get("results"), m.get("replay")
	v.each(
		func() { b.Version = m.get("vac_version").oneOf("0.1", "0.2") },

		func() { claim.object() },
		func() { b.Capability = claim.get("capability").text() },
		func() { b.Scope = claim.get("scope").text() },
		func() {
			b.Limitations = list(claim.get("limitations").as(EmptyLimitations).array().nonEmpty(), operand.text)
		},

		func() { subject.object() },
		func() { b.SubjectKind = subject.get("kind").oneOf("agent", "suite-archetype") },
		func() { b.SubjectID = subject.get("id").text() },
		func() { subject.get("version").object().nonEmpty() },

		func() { protocol.object() },
		func() { b.Issuer = protocol.get("issuer").text() },
		func() { b.IssuerCommit = protocol.get("issuer_commit").text() },
		func() { b.Task = protocol.get("task").text() },
		func() { protocol.get("grading").text() },
		func() { protocol.get("control_policy").text() },
		func() {
			for _, hash := range v.hashes().object().nonEmpty().members() {
				hash.text()
			}
		},

		v.readEvidence,

		func() { results.object() },
		func() { results.get("summary").object() },
		func() { v.checkList().array().nonEmpty() },

		func() { replay.object() },
		func() {
			commit := replay.get("issuer_commit")
			if commit.as(MissingIssuerCommit).text(); b.IssuerCommit != "" {
				commit.as(IssuerCommitMismatch).must(b.IssuerCommit, "/protocol/issuer_commit is")
			}
		},
		func() { b.Commands = list(replay.get("commands").array().nonEmpty(), operand.text) },
		func() { b.Expected = replay.get("expected").text() },
	)
}

func (v *verifier) hashes() operand    { return v.manifest.get("protocol").get("hashes") }
func (v *verifier) checkList() operand { return v.manifest.get("results").get("checks") }

// scoped reports whether the rules of version 0.2 apply.
func (v *verifier) scoped() bool { return v.bundle.Version == "0.2" }

var sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (v *verifier) readEvidence() {
	evidence := v.manifest.get("evidence").array().nonEmpty()
	if evidence.len() > v.entries {
		v.overLimit(ManifestName, "a manifest may list %d files", v.entries)
	}
	// Two spellings of a path would let one file count as two.
	files := map[string]bool{}
	for item := range evidence.elements() {
		v.attempt(func() {
			place := item.object().get("path")
			path := place.text()
			if fault := pathFault(path); fault != "" {
				place.stop("is %s, which %s", place.value, fault)
			}
			if files[clean(path)] {
				v.refuse(DuplicateArtifact, path, "it is listed again at %s", item.value.Place())
			}
			files[clean(path)], v.listed[path] = true, &listing{}
			v.bundle.Evidence = append(v.bundle.Evidence, Artifact{Path: path})
			pin := item.get("sha256")
			pin.need(sha256Pattern.Match(pin.value.Bytes()), "64 hexadecimal digits in lower case")
			v.bundle.Evidence[len(v.bundle.Evidence)-1].SHA256 = pin.value.Text()
		})
	}
}

// pathFault says why a path may not name evidence, or returns "".
func pathFault(path string) string {
	switch {
	case strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || r < ' ' || r == unicode.MaxASCII }):
		return "has a backslash or a control character"
	case escapes(path):
		return "leads out of the bundle"
	case clean(path) == "." || clean(path) == ManifestName:
		return "names no evidence"
	}
	return ""
}

// escapes reports whether a path could leave its folder on any system.
func escapes(path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	_, first := utf8.DecodeRuneInString(path)
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path[first:], ":") || slices.Contains(strings.Split(path, "/"), "..")
}
