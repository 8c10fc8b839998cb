package vac

import (
	"errors"
	"iter"
	"unicode/utf8"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

func (v *verifier) jsonLimits() jsondoc.Limits {
	return jsondoc.Limits{Depth: v.jsonDepth, Values: v.jsonValues}
}

// requireParsed refuses a file and ends the attempt if err, from parsing it, is not nil.
func (v *verifier) requireParsed(err error, reason, path string) {
	switch {
	case errors.Is(err, jsondoc.ErrTooDeep):
		v.stop(InvalidJSON, path, "it has more than %d levels of arrays and objects", v.jsonDepth)
	case errors.Is(err, jsondoc.ErrTooMany):
		v.overLimit(path, "a file may hold %d JSON keys and values", v.jsonValues)
	case err != nil:
		v.stop(reason, path, "%v", err)
	}
}

// read returns the content of the file that the check names under key.
func (c *check) read(key string) (path string, content []byte) {
	path = c.spec.get(key).text()
	bytes := c.tree[clean(path)].size
	if bytes > c.artifactBytes {
		c.overLimit(path, "a file that a check reads may have %s", size(c.artifactBytes))
	}
	if c.loaded += bytes; c.loaded > c.totalBytes {
		c.overLimit(path, "the checks may read %s together", size(c.totalBytes))
	}
	content, err := readPinned(c.fsys, Artifact{path, c.listed[path].pin}, c.artifactBytes)
	c.require(err)
	return path, content
}

func (c *check) load(key string) operand {
	path, content := c.read(key)
	root, err := jsondoc.Parse(content, c.jsonLimits())
	c.requireParsed(err, ArtifactUnparsable, path)
	return operand{root, &file{c.verifier, path}, ArtifactUnparsable}
}

// loadLines returns the objects of a JSON Lines file, of which there is at least one.
func (c *check) loadLines(key string) iter.Seq[operand] {
	path, content := c.read(key)
	records, err := jsondoc.ParseLines(content, c.jsonLimits())
	if c.requireParsed(err, ArtifactUnparsable, path); records.Len() == 0 {
		c.stop(ArtifactUnparsable, path, "it has no lines, so there is nothing to examine")
	}
	source := &file{c.verifier, path}
	return func(yield func(operand) bool) {
		for record := range records.All() {
			if !yield(operand{record, source, ArtifactUnparsable}.object()) {
				return
			}
		}
	}
}

func (c *check) loadText(key string) (path string, content []byte) {
	if path, content = c.read(key); !utf8.Valid(content) {
		c.stop(ArtifactUnparsable, path, "it is not UTF-8")
	}
	return path, content
}
