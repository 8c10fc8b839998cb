//go:build good

package service

import (
	"errors"
	"testing"
	"time"
)

func TestViewerCannotRetire(t *testing.T) {
	a := Agent{Team: "red", Slug: "scout"}
	f := newFleet(t, a)
	if err := f.Retire(User{Role: "viewer"}, a); !errors.Is(err, ErrForbidden) || f.Len() != 1 {
		t.Errorf("got %v, and %d agents are left", err, f.Len())
	}
}

func TestFutureHeartbeatIsNotLive(t *testing.T) {
	if newFleet(t).Live(Agent{Heartbeat: noon.Add(time.Hour)}) {
		t.Error("a heartbeat from the future is live")
	}
}

func TestTeamsShareASlug(t *testing.T) {
	if f := newFleet(t, Agent{Team: "red", Slug: "scout"}, Agent{Team: "blue", Slug: "scout"}); f.Len() != 2 {
		t.Errorf("got %d agents", f.Len())
	}
}
