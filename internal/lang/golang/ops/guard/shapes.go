package guard

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// A shape is a way in which a framework's middleware gets hold of the next handler.
type shape struct {
	signature *types.Signature
	// handler is set if the middleware takes a handler of this type and returns another, as in net/http, chi and
	// echo.
	handler types.Type
	// chained is set if the middleware has the type of a handler, as in gin and fiber.
	chained bool
	// next returns the call that passes a request on, given the prefix of the parameters' names. It is empty
	// if the framework goes on by itself.
	next func(prefix string) string
}

// shapeOf returns the shape of a middleware of type t, or nil if t is no middleware's type.
func shapeOf(t types.Type) *shape {
	signature := signatureOf(t)
	if signature == nil || signature.Variadic() || signature.Params().Len() == 0 {
		return nil
	}
	params, results := signature.Params(), signature.Results()
	first, s := params.At(0).Type(), &shape{signature: signature}
	switch {
	case params.Len() > 1:
		return interceptorShape(signature)
	case results.Len() == 1 && handlerSignature(first) != nil && types.Identical(first, results.At(0).Type()):
		s.handler, s.next = first, func(prefix string) string { return prefix + "0" }
	case handlerSignature(t) == nil:
		return nil
	case results.Len() == 0 && !types.IsInterface(first):
		s.chained, s.next = true, func(string) string { return "" }
	case member(first, "Next") != nil && signatureOf(member(first, "Next").Type()) != nil && types.Identical(signatureOf(member(first, "Next").Type()).Results(), results):
		s.chained, s.next = true, func(prefix string) string { return prefix + "0.Next()" }
	default:
		return nil
	}
	return s
}

// interceptorShape is shapeOf for a middleware whose last parameter is the next handler, as in gRPC.
func interceptorShape(signature *types.Signature) *shape {
	last := signature.Params().Len() - 1
	next := signatureOf(signature.Params().At(last).Type())
	if next == nil || next.Params().Len() != 2 || last < 2 || !types.Identical(next.Results(), signature.Results()) {
		return nil
	}
	for i := range 2 {
		if !types.Identical(next.Params().At(i).Type(), signature.Params().At(i).Type()) {
			return nil
		}
	}
	return &shape{signature: signature, next: func(prefix string) string {
		return fmt.Sprintf("%s%d(%[1]s0, %[1]s1)", prefix, last)
	}}
}

// open writes a middleware of this shape that lets every request through.
func (s *shape) open(w *typeWriter) string {
	return w.function(s.signature, "p") + " { " + returning(s.signature, s.next("p")) + " }"
}

// switched writes a middleware that asks the switch at each request, and calls guard unless the mutant is on.
// muted says that the mutant mutes guard. Otherwise it goes round it.
func (s *shape) switched(w *typeWriter, guard string, muted bool) string {
	const prefix = weave.Runtime + "p"
	args := "(" + strings.Join(names(prefix, s.signature.Params().Len()), ", ") + ")"
	on, off := s.next(prefix), guard+args
	if muted {
		on = muting(w, s.signature) + "(" + guard + ")" + args
	}
	if s.handler == nil {
		return w.function(s.signature, prefix) + " { " + either(s.signature, on, off) + " }"
	}
	return fmt.Sprintf("%s { %s := %s; if !%s { %[2]s = %[5]s }; %s }",
		w.function(s.signature, prefix), wovenOutput, s.next(prefix), isOn, off, chooseHandler(w, s.handler, on, wovenOutput))
}

const isOn = weave.Runtime + ".IsOn(" + weave.ID + ")"

// chooseHandler writes statements that return a handler of type t. It sends each request to open if the mutant is
// on, and else to guarded.
func chooseHandler(w *typeWriter, t types.Type, open, guarded string) string {
	const prefix = weave.Runtime + "s"
	signature := handlerSignature(t)
	args := names(prefix, signature.Params().Len())
	chooser := w.function(signature, prefix) + " { " + either(signature, serving(t, open, args), serving(t, guarded, args)) + " }"
	return fmt.Sprintf("if !%s.Live(%s) { return %s }; return %s", weave.Runtime, weave.ID, guarded, asHandler(w, t, chooser))
}

// asHandler writes a function literal as a handler of type t.
func asHandler(w *typeWriter, t types.Type, literal string) string {
	if !types.IsInterface(t) {
		return literal
	}
	// It cannot be looked up: if the package does not import net/http itself, only a part of that is loaded.
	name := types.NewTypeName(token.NoPos, types.Unalias(t).(*types.Named).Obj().Pkg(), "HandlerFunc", nil)
	return w.text(types.NewNamed(name, handlerSignature(t), nil)) + "(" + literal + ")"
}

// serving writes the call by which a handler of type t serves a request.
func serving(t types.Type, handler string, args []string) string {
	if types.IsInterface(t) {
		handler += ".ServeHTTP"
	}
	return handler + "(" + strings.Join(args, ", ") + ")"
}

// either writes the body of a function that makes the call on if the mutant is on, and else the call off.
func either(signature *types.Signature, on, off string) string {
	return "if " + weave.Fire + " { " + returning(signature, on) + " } else { " + returning(signature, off) + " }"
}

func returning(signature *types.Signature, call string) string {
	if signature.Results().Len() > 0 {
		return "return " + call
	}
	return call
}

// names returns the names of count variables: the prefix, and their index.
func names(prefix string, count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = prefix + strconv.Itoa(i)
	}
	return all
}
