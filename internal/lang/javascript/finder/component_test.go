package finder_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/hosted/findertest"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

// In each component, YES is a refusal in one of its scripts, NO is one elsewhere, and HEAD is where the header goes.
func TestScriptsOfComponents(t *testing.T) {
	t.Parallel()
	const yes, no = "throw new Error('é')", "throw new Error('no')"
	components := map[string]string{
		"none.vue":     "<template>NO</template><script src='./a.js' /><style>NO</style>",
		"coffee.vue":   "<script lang=coffee>-> NO</script>",
		"bytes.vue":    "\ufeff<template>😀 \xff\r\n</template>\r\n<script>\r\nHEADif (a) YES</script>",
		"both.vue":     "<script setup>let a; if (a) YES // end</script><script>HEADlet a; if (a) YES</script>",
		"empty.vue":    "<script>// nothing\n</script><script setup>HEADif (a) YES</script>",
		"tsx.vue":      `<script lang="tsx" generic="T extends A<B>">HEADlet a: T = <b />; if (a) YES</script >`,
		"nested.vue":   "<template><template #a></template><li>{{ a<b }}<script>NO</script></template><script>HEADif (a) YES</script>",
		"blocks.vue":   "<!-- <script>NO</script> --><docs><script>NO</script></docs><template lang='pug'>a <b \"</template><script>HEADif (a) YES</script>",
		"head.svelte":  "<svelte:head><script>NO</script></svelte:head><br><script>HEADif (a) YES</script>",
		"code.svelte":  "{@html '}<script>NO</script>'}<a b={c > d} e={() => '>'}>it's</a><script>HEADif (a) YES</script>",
		"if.svelte":    "{#if a<b}<script>NO</script>{/if}<script>HEADif (a) YES</script>",
		"mixed.svelte": "<script>let a: B; if (a) YES</script><script context='module' lang='ts'>HEADif (a) YES</script>",
	}
	var paths []string
	for name, text := range components {
		components[name] = strings.NewReplacer("YES", yes, "NO", no).Replace(text)
		paths = append(paths, findertest.Write(t, name, strings.Replace(components[name], "HEAD", "", 1)))
	}
	files := js.Find(t, paths...)
	if len(files) != len(paths) {
		t.Fatalf("searched %d of %d files", len(files), len(paths))
	}
	for _, file := range files {
		text, got := components[file.Path[strings.LastIndex(file.Path, "/")+1:]], []string{}
		for _, site := range file.Sites {
			if site.Operator == "refusal.throw" {
				got = append(got, string(file.Bytes[site.Start:site.End]))
			}
		}
		if want := slices.Repeat([]string{yes}, strings.Count(text, yes)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", file.Path, got, want)
		}
		if woven := string(file.Weave(nil, "HEAD")); len(got) > 0 && woven != text {
			t.Errorf("%s: with the header it is %q", file.Path, woven)
		}
	}
}

func TestWhatAComponentsCompilerReplacesIsNoSite(t *testing.T) {
	t.Parallel()
	const code = "$: b = c + d;\nclass A { f() { this.e = $state(f - g); $inspect(a); update(h); } }\n"
	var got []string
	for _, file := range js.Find(t, findertest.Write(t, "a.svelte", "<script>\n"+code+"</script>")) {
		for _, site := range file.Sites {
			got = append(got, string(file.Bytes[site.Start:site.End]))
		}
	}
	if want := []string{"+", "-", "update(h);"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEditOfMarkupChangesTheFingerprint(t *testing.T) {
	t.Parallel()
	text := func(code string) finder.Text { return finder.Text{Path: "a.vue", Bytes: []byte(code)} }
	got := check(t, text("<script>a</script><template>b</template>"), text("<script> a; </script><template>b</template>"), text("<script>a</script><template>c</template>"))
	if got[0] != got[1] || got[0] == got[2] {
		t.Errorf("got %v", got)
	}
}

func TestSyntaxErrorInAComponent(t *testing.T) {
	t.Parallel()
	path := findertest.Write(t, "a.vue", "<template>\né</template><script>a(</script>\n<style></style>\n")
	_, err := js.New(t).Find(t.Context(), hosted.Request{Files: []string{path}})
	if syntax, ok := errors.AsType[*lang.SyntaxError](err); !ok || syntax.Line != 2 || syntax.Col != 24 || syntax.Message != "Unexpected token" {
		t.Errorf("got %v", err)
	}
}
