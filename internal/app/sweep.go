// Package app is naysay's operations, for the command line and the MCP server alike. It
// only wires other packages together, and holds no rule of its own. An operation returns
// an error only for wrong usage; a measurement that failed is a result that says why.
package app

import (
	"context"

	"github.com/naysay/naysay/internal/evidence"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// Sweep judges the mutants in scope, scores the result and, on request, writes its receipt.
func Sweep(ctx context.Context, request session.Request) (*mutant.Result, error) {
	return session.Perform(ctx, "sweep", request, func(ctx context.Context, sess *session.Session) error {
		if sess.Receipt == "" {
			return sess.Sweep(ctx, nil)
		}
		planned, err := evidence.PlanReceipt(ctx, sess)
		if err == nil {
			err = sess.Sweep(ctx, planned.CheckTracked)
		}
		if err != nil {
			return err
		}
		return planned.Issue(ctx, sess)
	})
}

// List finds the mutants, and runs nothing.
func List(ctx context.Context, request session.Request) (*mutant.Result, error) {
	return session.Perform(ctx, "list", request, func(ctx context.Context, sess *session.Session) error { return sess.Find(ctx) })
}

// Pin writes naysay.lock, and returns its path as seen from the request's
// folder. With uncaught it sweeps first, and records what was not caught.
func Pin(ctx context.Context, request session.Request, uncaught bool) (result *mutant.Result, lock string, err error) {
	result, err = session.Perform(ctx, "pin", request, func(ctx context.Context, sess *session.Session) error {
		if err := sess.Find(ctx); err != nil {
			return err
		}
		pin := sess.Population.Pin
		if uncaught {
			pin = sess.Population.PinUncaught
			if err := sess.SweepAll(ctx); err != nil {
				return err
			}
		}
		path, _, err := pin()
		lock = fspath.Relative(sess.Dir, path)
		return err
	})
	return result, lock, err
}
