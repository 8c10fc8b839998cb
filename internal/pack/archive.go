package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"hash/crc32"
	"time"
)

// must is for writes to memory, which only a bug can make fail.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// header has no owner and a fixed time, so that an archive depends on its contents alone.
func (f file) header() *tar.Header {
	h := &tar.Header{Name: f.name, Size: int64(len(f.content)), Mode: 0o644, ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	if f.executable {
		h.Mode = 0o755
	}
	return h
}

func tarball(members []file) []byte {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressor)
	for _, f := range members {
		check(archive.WriteHeader(f.header()))
		must(archive.Write(f.content))
	}
	check(archive.Close())
	check(compressor.Close())
	return out.Bytes()
}

// zipped compresses each member first. Otherwise Go puts the sizes after the data, and PyPI refuses that.
func zipped(members []file) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range members {
		var deflated bytes.Buffer
		compressor := must(flate.NewWriter(&deflated, flate.DefaultCompression))
		must(compressor.Write(f.content))
		check(compressor.Close())

		h := must(zip.FileInfoHeader(f.header().FileInfo()))
		h.Name, h.Method, h.ReaderVersion = f.name, zip.Deflate, 20 // 2.0 brought deflate
		h.CRC32, h.CompressedSize64 = crc32.ChecksumIEEE(f.content), uint64(deflated.Len())
		must(deflated.WriteTo(must(archive.CreateRaw(h))))
	}
	check(archive.Close())
	return out.Bytes()
}
