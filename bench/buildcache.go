package main

import (
	"os"
	"path/filepath"
	"strings"
)

// A buildCache is a private GOCACHE. Each mutant adds megabytes to it that are
// never used again, and go itself would keep them for days.
type buildCache struct {
	dir  string // empty when the cache is not ours to trim
	keep map[string]bool
}

// mark makes the present entries the ones that trim keeps.
func (c *buildCache) mark() {
	c.keep = map[string]bool{}
	for _, path := range c.entries() {
		c.keep[path] = true
	}
}

// trim removes what was added since mark. No go command may be running.
func (c *buildCache) trim() {
	if c.keep == nil {
		return
	}
	for _, path := range c.entries() {
		if !c.keep[path] {
			_ = os.RemoveAll(path)
		}
	}
}

func (c *buildCache) entries() []string {
	if c.dir == "" {
		return nil
	}
	var paths []string
	shards, _ := os.ReadDir(c.dir)
	for _, shard := range shards {
		files, _ := os.ReadDir(filepath.Join(c.dir, shard.Name()))
		for _, f := range files {
			if name := f.Name(); strings.HasSuffix(name, "-a") || strings.HasSuffix(name, "-d") {
				paths = append(paths, filepath.Join(c.dir, shard.Name(), name))
			}
		}
	}
	return paths
}
