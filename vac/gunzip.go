package vac

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"io"
)

// A gunzip reads concatenated gzip streams. Unlike gzip.Reader, it allows trailing zeros, which tar may
// add when it writes to a pipe.
type gunzip struct {
	source *bufio.Reader
	stream gzip.Reader
	open   bool
}

func (g *gunzip) Read(into []byte) (int, error) {
	if !g.open {
		if next, _ := g.source.Peek(1); len(next) == 0 || next[0] == 0 {
			_, err := io.Copy(padding{}, g.source)
			return 0, cmp.Or(err, io.EOF)
		}
		_ = g.stream.Reset(g.source) // Read gives the same error
		g.stream.Multistream(false)
	}
	n, err := g.stream.Read(into)
	if g.open = err != io.EOF; !g.open {
		err = nil
	}
	return n, err
}
