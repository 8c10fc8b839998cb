// Package service keeps track of a fleet of agents: who they are, which are
// alive, and who may retire one.
package service

import (
	"errors"
	"time"
)

// The ways in which the service says no.
var (
	ErrTaken     = errors.New("the team has an agent with that slug")
	ErrForbidden = errors.New("only an admin may retire an agent")
)

// An Agent's slug is unique only within its team.
type Agent struct {
	Team, Slug string
	// Heartbeat is when it last reported, by its own clock.
	Heartbeat time.Time
}

// A User is someone who calls the service.
type User struct{ Role string }

// A Fleet is the agents of all teams.
type Fleet struct {
	agents map[key]Agent
	now    func() time.Time
}

type key struct{ team, slug string }

func keyOf(a Agent) key { return key{a.Team, a.Slug} }

// New returns an empty fleet that tells the time by now.
func New(now func() time.Time) *Fleet { return &Fleet{agents: map[key]Agent{}, now: now} }

// Len counts the agents.
func (f *Fleet) Len() int { return len(f.agents) }

// Register adds an agent.
func (f *Fleet) Register(a Agent) error {
	if _, taken := f.agents[keyOf(a)]; taken {
		return ErrTaken
	}
	f.agents[keyOf(a)] = a
	return nil
}

// Retire removes an agent.
func (f *Fleet) Retire(u User, a Agent) error {
	if u.Role != "admin" {
		return ErrForbidden
	}
	delete(f.agents, keyOf(a))
	return nil
}

const (
	// ttl is how long a heartbeat lasts, and skew how fast an agent's clock may run.
	ttl  = time.Minute
	skew = 5 * time.Second
)

// Live reports whether the agent's heartbeat is recent. One from the future is not.
func (f *Fleet) Live(a Agent) bool {
	age := f.now().Sub(a.Heartbeat)
	return age >= -skew && age <= ttl
}
