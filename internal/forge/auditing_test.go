package forge

import (
	"crypto"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/forge/sign"
)

func edits(findings []Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Edits[0].Pointer+": "+f.Edits[0].What)
	}
	return all
}

func envelope(payload string) string {
	encode := base64.StdEncoding.EncodeToString
	mac := sign.MAC(crypto.SHA256, []byte("secret"))(dsse.PAE("policy", []byte(payload)))
	return fmt.Sprintf(`{"payloadType": "policy", "payload": %q, "signatures": [{"sig": %q}]}`, encode([]byte(payload)), encode(mac))
}

func TestAKeySignsAnEnvelopeAgain(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	valid := envelope(policyJSON)
	o := options(t, "enveloped", "b", map[string]string{"b/e.json": valid, "b/SUMS": sum(valid), "key": "secret\n", "other": "another"})
	r := run(t, o)
	if expectFields(t, r, "e.json#/payload/limit sealed", "e.json#/payload/note sealed", "e.json#/signatures/0/sig bound"); !r.Passed {
		t.Errorf("with no key: %q", edits(r.Forgeries))
	}
	o.KeyFile = "key"
	r = run(t, o)
	expectFields(t, r, "e.json#/payload/limit fail-open blank,delete,retype", "e.json#/payload/owner bound", "e.json#/payload/note unbound", "e.json#/signatures/0/sig bound")
	if in := r.Inputs[0]; !in.Key || in.Model != Issuer || r.Forgeries[0].By != Issuer {
		t.Errorf("%+v %+v", in, r.Forgeries)
	}
	for key, want := range map[string]string{"other": "b has no JWT, JWS or DSSE signature by the key in other", "none": "--key none: open "} {
		o.KeyFile = key
		if _, err := try(t, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	o = options(t, "only this envelope", "e.json", map[string]string{"e.json": valid, "key": "secret"})
	o.KeyFile = "key"
	if _, err := try(t, o); err == nil || !strings.Contains(err.Error(), "with e.json reformatted and signed again is refused") {
		t.Error(err)
	}
}

func TestAnOptionalFieldMayBeAbsentButNotFalse(t *testing.T) {
	t.Parallel()
	o := options(t, "json", "p.json", map[string]string{"p.json": policyJSON})
	o.Optional = []config.Free{{Pointer: "/limit", Reason: "there may be none"}}
	r := run(t, o)
	if expectFields(t, r, "p.json#/limit fail-open retype"); r.Passed {
		t.Error("a false limit in a string passes")
	}
	o = options(t, "typed", "p.json", map[string]string{"p.json": `{"options": {"limit": 3}, "owner": "root"}`})
	if expectFields(t, run(t, o), "p.json#/options fail-open blank,delete"); t.Failed() {
		return
	}
	o.Optional = []config.Free{{Pointer: "/options/limit", Reason: "there may be none"}, {Pointer: "/limit", Reason: "mistyped"}}
	if r = run(t, o); !r.Passed || fmt.Sprint(r.Inputs[0].Notes) != "[[[forge.optional]] names #/limit, which no input has]" {
		t.Errorf("%q %q", edits(r.Forgeries), r.Inputs[0].Notes)
	}
}

func TestAnAcceptedLieIsShown(t *testing.T) {
	t.Parallel()
	r := run(t, options(t, "floor", "k.json", map[string]string{"k.json": `{"bits": 4096, "note": "x"}`}))
	for _, want := range []string{"/bits: 4096 becomes 4097", "/bits: 4096 becomes 4095", "/bits: 4096 becomes 4097000", `/note: "x" becomes "forged"`} {
		if !slices.Contains(edits(r.Warnings), want) {
			t.Errorf("no %s in %q", want, edits(r.Warnings))
		}
	}
}

func TestAgainstReportsOnlyDisagreements(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	o := options(t, "json", "p.json", map[string]string{"p.json": policyJSON})
	o.Against = as("json")
	if r := run(t, o); !r.Passed || len(r.Warnings) > 0 {
		t.Errorf("against itself: %q %q", edits(r.Forgeries), edits(r.Warnings))
	}
	o.Against = as("stricter")
	r := run(t, o)
	if got, want := edits(r.Forgeries), []string{"/limit: it is taken out", `/limit: its key becomes "Limit"`, `/note: "any words" becomes "forged"`}; !slices.Equal(got, want) || r.Passed {
		t.Errorf("got %q, want %q", got, want)
	}
	expectFields(t, r, "p.json#/limit fail-open delete")
	o.Verifier.Command, o.Against = o.Against, o.Verifier.Command
	if r = run(t, o); !r.Passed || len(r.Warnings) != 3 || r.Warnings[0].Why != "it is refused, and under --against it is accepted" {
		t.Errorf("the other way round: %+v", r.Warnings)
	}
	o.Verifier.Command = as("json")
	for against, want := range map[string]string{
		"no":        "baseline-red: under --against, p.json as it stands is refused",
		"yes":       "control-failed: under --against, p.json with garbage for content is accepted",
		"relenting": "baseline-flaky: the verifier of --against gave two answers",
	} {
		o.Against = as(against)
		if _, err := try(t, o); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCrossings(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	// The ids are neighbours, so a lie about one is also a crossing.
	o := options(t, "any invoice", "a.json", map[string]string{
		"a.json": `{"user": "ann", "id": 7}`, "b.json": `{"user": "bob", "id": 8, "exp": 4102444800}`, "c.json": `{"user": "ann", "id": 8, "note": "x", "exp": 4102444801}`,
	})
	o.Inputs, o.Optional = []string{"a.json", "b.json"}, []config.Free{{Pointer: "/exp", Reason: "there may be none"}}
	r := run(t, o)
	if expectFields(t, r, "a.json#/id fail-open cross", "a.json#/user fail-open cross"); !slices.Contains(edits(r.Forgeries), "/id: 7 becomes 8, as in b.json") {
		t.Errorf("%q", edits(r.Forgeries))
	}
	o.Free = []config.Free{{Pointer: "/id", Reason: "invoices are public"}}
	if r = run(t, o); !r.Passed {
		t.Errorf("with a free field: %q", edits(r.Forgeries))
	}
	o.Free, o.Inputs = nil, []string{"b.json", "c.json"}
	if r = run(t, o); !r.Passed {
		t.Errorf("inputs that differ in one bound field: %q", edits(r.Forgeries))
	}
}
