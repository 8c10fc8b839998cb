package service

import (
	"errors"
	"testing"
	"time"
)

// These tests look thorough, and each misses an incident. good_test.go has what they lack.

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func newFleet(t *testing.T, agents ...Agent) *Fleet {
	t.Helper()
	f := New(func() time.Time { return noon })
	for _, a := range agents {
		if err := f.Register(a); err != nil {
			t.Fatalf("registering %s/%s: %v", a.Team, a.Slug, err)
		}
	}
	return f
}

func TestAdminRetires(t *testing.T) {
	a := Agent{Team: "red", Slug: "scout"}
	f := newFleet(t, a)
	if err := f.Retire(User{Role: "admin"}, a); err != nil || f.Len() != 0 {
		t.Errorf("got %v, and %d agents are left", err, f.Len())
	}
}

func TestHeartbeatGoesStale(t *testing.T) {
	f := newFleet(t)
	if !f.Live(Agent{Heartbeat: noon.Add(-time.Second)}) {
		t.Error("a fresh heartbeat is not live")
	}
	if f.Live(Agent{Heartbeat: noon.Add(-time.Hour)}) {
		t.Error("an old heartbeat is live")
	}
}

func TestSlugIsTaken(t *testing.T) {
	f := newFleet(t, Agent{Team: "red", Slug: "scout"}, Agent{Team: "red", Slug: "courier"})
	if err := f.Register(Agent{Team: "red", Slug: "scout"}); !errors.Is(err, ErrTaken) {
		t.Errorf("got %v", err)
	}
}
