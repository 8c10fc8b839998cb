package main

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/prove"
)

func figures(c *prove.Certificate) string {
	text := fmt.Sprint(c.States.Enumerated, " states, ", c.Accepted, " accepted, ", c.HonestRefused, " honest refused")
	for _, control := range c.Controls {
		text += fmt.Sprintf("\n%s %d (%d) %s", control.Name, control.Accepted, control.AcceptedDishonest, control.Counterexample)
	}
	return text
}

const (
	falseSum   = `{"records":[1],"question":"total","claims":[{"kind":"sum","cited":[0],"asserted":0,"recorded_verified":true}]}`
	otherTruth = `{"records":[1],"question":"total","claims":[{"kind":"quote","cited":[0],"asserted":1,"recorded_verified":true}]}`
)

func TestThePublishedFigures(t *testing.T) {
	model, universes := theorem(boundsA, boundsB)
	c := prove.Test(t, model, universes...)
	if want := "461544 states, 204 accepted, 0 honest refused\nclaims-only 5160 (4956) " + otherTruth + "\ntrusting 139044 (138840) " + falseSum; figures(c) != want {
		t.Errorf("got\n%s\nwant\n%s", figures(c), want)
	}
	if got, want := fmt.Sprint(c.Universes), "[{A {{91104 91104} 168 90936 0 0} map[claims-only:3720 trusting:45552]} {B {{370440 370440} 36 370404 0 0} map[claims-only:1440 trusting:93492]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if c.Bridge.States != 26_840 {
		t.Errorf("the bridge has %d pairs", c.Bridge.States)
	}
}

func TestTheDeepUniverse(t *testing.T) {
	testtree.Long(t)
	model, universes := theorem(boundsDeep)
	if got, want := figures(prove.Test(t, model, universes...)), "6615600 states, 18 accepted, 0 honest refused\nclaims-only 4026 (4008) "+otherTruth+"\ntrusting 838200 (838182) "+falseSum; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func BenchmarkProof(b *testing.B) {
	for _, c := range []struct {
		name   string
		bounds []bounds
		bridge bool
	}{
		{"A+B", []bounds{boundsA, boundsB}, false},
		{"A+B,bridge", []bounds{boundsA, boundsB}, true},
		{"deep,bridge", []bounds{boundsDeep}, true},
		{"deeper,bridge", []bounds{{"deeper", 2, 3, 3, 6}}, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			var states uint64
			for b.Loop() {
				model, universes := theorem(c.bounds...)
				if !c.bridge {
					model.Bridge = nil
				}
				certificate := prove.Run(b.Context(), model, universes...)
				if states += certificate.States.Enumerated; !certificate.Proved {
					b.Fatal(certificate)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(states)/b.Elapsed().Seconds()/1e6, "Mstates/s")
			b.ReportMetric(float64(memory.HeapSys)/(1<<20), "peak-heap-MiB")
		})
	}
}
