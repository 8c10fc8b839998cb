package document

import (
	"bytes"
	"encoding/base64"
	"errors"
	"regexp"
	"unicode/utf8"
)

// partition separates the decoded parts of a JWT in its Text. Valid JSON never contains it.
const partition = "\n.\n"

var token = regexp.MustCompile(`^(e[\w-]+)\.([\w-]+)\.([\w-]*\s*)$`)

// unwrap decodes a JWT's header and payload, and returns the result as a Document's Text. ok is false if
// content is not a JWT.
func unwrap(content []byte) (text []byte, ok bool) {
	parts := token.FindSubmatch(content)
	if parts == nil {
		return nil, false
	}
	header, err := base64.RawURLEncoding.Strict().AppendDecode(nil, parts[1])
	payload, failure := base64.RawURLEncoding.Strict().AppendDecode(nil, parts[2])
	return bytes.Join([][]byte{header, payload, parts[3]}, []byte(partition)), err == nil && failure == nil
}

// wrap is the inverse of unwrap. Text that lacks the three parts is returned unchanged.
func wrap(text []byte) []byte {
	parts := bytes.SplitN(text, []byte(partition), 3)
	if len(parts) < 3 {
		return text
	}
	encode := base64.RawURLEncoding.AppendEncode
	return bytes.Join([][]byte{encode(nil, parts[0]), encode(nil, parts[1]), parts[2]}, []byte("."))
}

func (d *Document) parseJWT(int) (*Node, error) {
	parts := bytes.SplitN(d.Text, []byte(partition), 3)
	if len(parts) < 3 {
		return nil, errors.New("a JWT has three parts")
	}
	root, start := &Node{Kind: Object, Fixed: true}, 0
	for i, key := range []string{"header", "payload"} {
		n, err := d.oneValue(start, start+len(parts[i]))
		// A JWS may sign any text.
		if err != nil && key == "payload" && utf8.Valid(parts[i]) {
			n, err = &Node{Kind: String, Value: string(parts[i]), Outer: start, Start: start, End: start + len(parts[i]), bare: true}, nil
		}
		if err != nil {
			return nil, err
		}
		n.Key, start = key, start+len(parts[i])+len(partition)
		root.add(n)
	}
	signature := bytes.TrimRight(parts[2], " \t\r\n")
	root.add(&Node{Kind: String, Key: "signature", Value: string(signature), Outer: start, Start: start, End: start + len(signature), bare: true})
	d.Newline = "\n"
	return root.spanChildren()
}
