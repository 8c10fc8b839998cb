package document

import (
	"bytes"
	"encoding/base64"
	"slices"
)

// An envelope is a JSON object that holds a signed payload in base64: DSSE, or JWS in its JSON form. Its Text has each
// encoded value decoded, between these two marks. They are white space to JSON, so the Text still parses.
const opening, closing = "\t\t \t ", " \t \t\t"

// Encoding returns how an envelope or a JWT encodes its parts, or nil for any other format.
func (f Format) Encoding() *base64.Encoding {
	return map[Format]*base64.Encoding{JWT: base64.RawURLEncoding, JWS: base64.RawURLEncoding, DSSE: base64.StdEncoding}[f]
}

// EnvelopeFormat returns DSSE or JWS if a JSON document has the members of one, and otherwise JSON.
func (d *Document) EnvelopeFormat() Format {
	switch has := func(key string) bool { return d.Root.Child(key) != nil }; {
	case !has("payload") || d.Root.Child("payload").Kind != String:
	case has("payloadType") && has("signatures"):
		return DSSE
	case has("protected") && has("signature") || d.Root.Child("signatures").Child("0").Child("protected") != nil:
		return JWS
	}
	return JSON
}

// opened returns an envelope with its payload and its headers decoded, if they are JSON. It returns any other JSON
// document as it is.
func (d *Document) opened() *Document {
	format := d.EnvelopeFormat()
	var splices []Splice
	for n := range d.Root.All() {
		if format == JSON {
			break
		}
		if n.Kind != String || n != d.Root.Child("payload") && (format != JWS || n.Key != "protected") {
			continue
		}
		if text, err := format.Encoding().DecodeString(n.Value); err == nil && isContainer(text) {
			splices = append(splices, Splice{n.Start, n.End, opening + string(text) + closing})
		}
	}
	if open, err := Parse(format, Apply(d.Text, splices...)); len(splices) > 0 && err == nil && bytes.Equal(Content(format, open.Text), d.Text) {
		return open
	}
	return d
}

func isContainer(text []byte) bool {
	d, err := Parse(JSON, text)
	return err == nil && d.Root.Kind >= Array
}

// Content returns the bytes of the file that has a Text. They differ only for a JWT and an envelope.
func Content(format Format, text []byte) []byte {
	switch format {
	case JWT:
		return wrap(text)
	case JWS, DSSE:
		// An edit may have removed or repeated a mark, and that mark then stays white space.
		pieces := bytes.Split(text, []byte(opening))
		for i, piece := range pieces[1:] {
			if inside, rest, closed := bytes.Cut(piece, []byte(closing)); closed {
				pieces[i+1] = slices.Concat([]byte(`"`), format.Encoding().AppendEncode(nil, inside), []byte(`"`), rest)
			}
		}
		return slices.Concat(pieces...)
	}
	return text
}
