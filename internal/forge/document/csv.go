package document

import (
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// parseCSV reads the first row as the header, and each other row as an object with the header's keys.
func (d *Document) parseCSV(start int) (*Node, error) {
	// Package csv does not end lines at a lone CR. Replacing it with LF keeps every offset.
	text := d.Text[start:]
	if d.Newline == "\r" {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	first, _, _ := bytes.Cut(text, []byte("\n"))
	reader := csv.NewReader(bytes.NewReader(text))
	reader.FieldsPerRecord = -1
	for _, delimiter := range ";\t|" {
		if bytes.Count(first, []byte{byte(delimiter)}) > bytes.Count(first, []byte{byte(reader.Comma)}) {
			reader.Comma = delimiter
		}
	}
	lines := lineStarts(text, start)
	root := &Node{Kind: Array, Fixed: true, Separator: d.Newline}
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return root.spanChildren()
		}
		if err != nil {
			return nil, err
		}
		row := &Node{Kind: Object, Fixed: true, Separator: string(reader.Comma)}
		for i, value := range cells {
			line, column := reader.FieldPos(i)
			cell := &Node{Kind: String, Key: strconv.Itoa(i), Value: value, Start: lines[line-1] + column - 1}
			if cell.Outer = cell.Start; d.Header != nil && i < len(d.Header.Children) {
				cell.Key = d.Header.Children[i].Value
			}
			if IsNumeral(value) {
				cell.Kind = Number
			} else if value == "true" || value == "false" {
				cell.Kind = Bool
			}
			if row.add(cell); i > 0 {
				row.Children[i-1].End = cell.Start - 1
			}
		}
		last := row.Children[len(cells)-1]
		last.End = max(last.Start, start+len(bytes.TrimRight(text[:reader.InputOffset()], "\r\n")))
		if _, _ = row.spanChildren(); d.Header == nil {
			d.Header = row
		} else {
			root.add(row)
		}
	}
}

func lineStarts(text []byte, base int) []int {
	starts := []int{base}
	for line := range bytes.Lines(text) {
		base += len(line)
		starts = append(starts, base)
	}
	return starts
}

func (d *Document) cell(text string) string {
	if strings.ContainsAny(text, d.Header.Separator+"\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
