package vac

import "fmt"

// bounds keep a hostile bundle from taking much time or memory. docs/formats/bundle.md states them.
type bounds struct {
	// entries counts files and folders, and folderDepth the segments of a path.
	entries, folderDepth int
	// totalBytes bounds the size of all files together, and separately the bytes that the checks read.
	manifestBytes, artifactBytes, totalBytes int64
	jsonDepth, jsonValues                    int
	// placeBytes bounds the total length of the keys that lead to any value of the manifest.
	placeBytes     int
	checks, claims int
	// An archive may expand to freeBytes, and beyond that to expansion times its size.
	freeBytes, expansion int64
	// reasons is how many refusals are collected before verification stops.
	reasons int
}

var limits = bounds{
	entries: 20_000, folderDepth: 64,
	manifestBytes: 4 << 20, artifactBytes: 256 << 20, totalBytes: 4 << 30,
	jsonDepth: 256, jsonValues: 1 << 26, placeBytes: 4 << 10,
	checks: 1000, claims: 50_000,
	freeBytes: 256 << 20, expansion: 200,
	reasons: 1000,
}

func size(bytes int64) string {
	switch {
	case bytes%(1<<30) == 0:
		return fmt.Sprintf("%d GiB", bytes>>30)
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
