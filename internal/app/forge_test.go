package app

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

var verifierProject = files{
	"naysay.toml": "",
	"in/a.json":   `{"ok":1}`,
	"verify.sh":   "#!/bin/sh\ncat \"$1\" \"$1\"/a.json 2>/dev/null | grep -qx '{\"ok\":1}' || exit 1\n",
}

func ofForge(r *forge.Result, err error) (*mutant.Invalid, error) {
	if err != nil {
		return nil, err
	}
	return r.Invalid, nil
}

func forging(change func(*forge.Options)) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		o := forge.Options{Inputs: []string{"in"}, Verifier: detector.Verifier{Command: []string{"sh", "verify.sh", "{}"}}}
		change(&o)
		return ofForge(Forge(l.ctx, l.Request, o))
	}
}

func TestForgeRefusesToWriteWhereItReads(t *testing.T) {
	refuses(t, "would both accept and refuse", forging(func(o *forge.Options) { o.Verifier.AcceptCodes = []int{1} }), verifierProject)
	refuses(t, "--out: verify.sh is not a folder", forging(func(o *forge.Options) { o.Out = "verify.sh" }), verifierProject)
	refuses(t, "lies in the input", forging(func(o *forge.Options) { o.Corpus = "in/corpus" }), verifierProject)
}

func TestACorpusThatMustBeSteeredNeedsSites(t *testing.T) {
	testtree.Long(t)
	probed := forging(func(o *forge.Options) { o.Inputs, o.Corpus = []string{"in/a.json"}, "corpus" })
	by := func(pattern string) step { return asking(func(r *session.Request) { r.Patterns = []string{pattern} }) }
	refuses(t, "hold no site", probed, verifierProject, with(files{"other.sh": "true"}), by("other.sh"))
	refuses(t, `the pattern "gone" matches no`, probed, verifierProject, by("gone"))
}

func TestAnAgentForgesOnlyTheProjectsOwnVerifier(t *testing.T) {
	own := func(verifier string) operation {
		return func(l *lab) (*mutant.Invalid, error) {
			return ofForge(ForgeOwn(l.ctx, l.Request, []string{"in"}, verifier))
		}
	}
	refuses(t, `"rm" is neither`, own("rm"), verifierProject)
	refuses(t, injected, own("in"), verifierProject, failing("go", "build*"))
}

func TestProveRefusesBeforeItWalks(t *testing.T) {
	const model = "universe = 's.json'\nverifier = ['a']\nhonest = ['b']\n[controls]\nc = ['c']\nd = ['d']\n"
	project := files{"m.toml": model, "s.json": `{"type": "integer", "minimum": 0, "maximum": 9}`}
	proving := func(o ProveOptions) operation {
		return func(l *lab) (*mutant.Invalid, error) {
			o.Model = "m.toml"
			_, err := Prove(l.ctx, l.Request, o)
			return nil, err
		}
	}
	plain := proving(ProveOptions{})
	refuses(t, "m.toml:1", plain, project, with(files{"m.toml": "="}))
	refuses(t, "there is no file s.json", plain, project, sh("rm s.json"))
	refuses(t, "s.json", plain, project, with(files{"s.json": "{"}))
	refuses(t, "2^53 states or more", plain, project, with(files{"s.json": `{"type": "array", "maxItems": 60, "items": {"type": "boolean"}}`}))
	refuses(t, "10 states, and the limit is 5", proving(ProveOptions{MaxStates: 5}), project)
	refuses(t, "--check: ", proving(ProveOptions{Check: "gone"}), project)
	refuses(t, "--json would replace", plain, project, asking(func(r *session.Request) { r.Output = r.Dir + "/s.json" }))
}
