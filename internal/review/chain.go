package review

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

// ledgerFormat is the first entry of a ledger.
const ledgerFormat = "naysay.ledger/1"

// A line is an entry's JSON object with an extra last member, "hash". Its value is the SHA-256 of the
// previous line's hash followed by this line's text up to that member. Editing any line therefore breaks
// the chain.
const hashKey, hashEnd = `,"hash":"`, `"}`

// A chain holds the hashes of the ledger's lines that have been read, and the state that they give.
type chain struct {
	*State
	// name is what messages call the file.
	name   string
	hashes []string
}

func (c *chain) head() string {
	if len(c.hashes) == 0 {
		return ""
	}
	return c.hashes[len(c.hashes)-1]
}

func (c *chain) link(start []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(append([]byte(c.head()), start...)))
}

// add applies an entry, and returns its line.
func (c *chain) add(e entry) ([]byte, error) {
	text, _ := json.Marshal(e, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForJS(true)) // strings and numbers can always be written
	start := text[:len(text)-1]
	line := fmt.Appendf(start, "%s%s%s\n", hashKey, c.link(start), hashEnd)
	// Apply the entry by reading its line back, so that the state is exactly what a later reader will get.
	return line, c.readLine(line)
}

func (c *chain) edited(format string, args ...any) error {
	return mutant.Invalidf(mutant.LedgerEdited, "%s:%d: %s", c.name, len(c.hashes)+1, fmt.Sprintf(format, args...)).
		WithHint("restore the folder from git. To join two branches' ledgers, keep one folder whole, and `naysay review merge` the other's ledger")
}

// read applies the complete lines of text. It returns the partial last line that an interrupted write
// left, if any.
func (c *chain) read(text []byte) (torn []byte, err error) {
	if len(c.hashes) == 0 {
		text = textfile.SkipBOM(text)
	}
	for line := range bytes.Lines(text) {
		if !bytes.HasSuffix(line, []byte("\n")) && !jsontext.Value(line).IsValid() {
			return line, nil
		}
		if err := c.readLine(line); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (c *chain) readLine(line []byte) error {
	line = bytes.TrimRight(line, "\r\n")
	at := bytes.LastIndex(line, []byte(hashKey))
	switch {
	case len(line) == 0:
		return nil
	case bytes.HasPrefix(line, []byte("<<<<<<<")):
		return c.edited("the ledger has a merge conflict")
	case bytes.IndexByte(line, 0) >= 0:
		return c.edited("the ledger has NUL bytes, as if it had been saved as UTF-16")
	case at < 0 || string(line[at:]) != hashKey+c.link(line[:at])+hashEnd:
		return c.edited("the ledger has been edited: this line's hash does not follow from its text and the line before")
	}
	var e entry
	err := json.Unmarshal(append(line[:at:at], '}'), &e, json.RejectUnknownMembers(true))
	if strings.HasPrefix(e.Format, "naysay.ledger/") && e.Format != ledgerFormat {
		return usage.Errorf("%s has the format %s, and this naysay reads %s", c.name, e.Format, ledgerFormat).WithHint("upgrade naysay")
	}
	if errors.Is(err, json.ErrUnknownName) {
		return usage.Errorf("%s:%d: the entry has a key that this naysay does not know", c.name, len(c.hashes)+1).WithHint("upgrade naysay")
	}
	if len(c.hashes) == 0 && e.Format != ledgerFormat {
		return c.edited("the first entry does not say that this is a ledger")
	}
	if err == nil {
		err = c.apply(e)
	}
	if err != nil {
		return c.edited("the entry cannot be used: %v", err)
	}
	c.hashes = append(c.hashes, c.link(line[:at]))
	return nil
}
