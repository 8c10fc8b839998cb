package guard

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// A middleware that stores a value for the handler, such as the user, cannot simply be detached: the handler
// would miss the value, and any test of the route would catch the mutant. This file writes the edit in which it
// still runs, but is muted. If it passes the request on, all is as before. If it does not, its result is
// dropped, and the next handler is called anyway.
//
// An answer that has been written cannot be taken back, so a muted middleware gets a writer that panics instead
// of sending, and the edit recovers. That is roundabout because a plain edit can add neither an import nor a
// method.

// muting writes a function that takes a middleware with this signature, and returns it muted. It fails w if
// the framework gives no way to do that.
func muting(w *typeWriter, signature *types.Signature) string {
	var muted string
	switch params := signature.Params(); {
	case params.Len() > 1:
		last := params.Len() - 1
		next := params.At(last).Type()
		muted = mutedHandler(w, signature, next, "p"+strconv.Itoa(last), func(args []string, inner string) string {
			return "guardFn(" + strings.Join(append(args[:last], inner), ", ") + ")"
		})
	case handlerSignature(params.At(0).Type()) != nil:
		from, to := params.At(0).Type(), signature.Results().At(0).Type()
		handler := mutedHandler(w, handlerSignature(to), from, "nextFn", func(args []string, inner string) string {
			return serving(to, "guardFn("+inner+")", args)
		})
		muted = fmt.Sprintf("func(nextFn %s) %s { return %s }", w.text(from), w.text(to), asHandler(w, to, handler))
	default:
		muted = mutedLink(w, signature)
	}
	return fmt.Sprintf("func(guardFn %s) %[1]s { return %s }", w.text(signature), muted)
}

// mutedHandler writes a function with the signature outer. It runs the middleware, and then the handler next,
// of type nextType, if the middleware has not. run writes the call of the middleware, given its arguments and
// the handler that it is to pass the request to.
func mutedHandler(w *typeWriter, outer *types.Signature, nextType types.Type, next string, run func(args []string, inner string) string) string {
	inner := handlerSignature(nextType)
	if inner == nil {
		inner = signatureOf(nextType)
	}
	w.failed = w.failed || !types.Identical(outer.Results(), inner.Results())
	args, setup, restore := names("p", outer.Params().Len()), "", ""
	own := sameTypes(w, inner, outer)
	if i := writerIndex(outer); i >= 0 {
		setup = mutedWriter(w, outer.Params().At(i).Type(), args[i])
		// The middleware may write after the handler has, and the handler may need more than the interface has.
		restore = "muted.sending = " + args[i] + "; "
		if j := slices.Index(own, args[i]); j >= 0 {
			restore += fmt.Sprintf("if q%d == muted { q%[1]d = %s }; ", j, args[i])
		}
		args[i] = "muted"
	}
	passing := fmt.Sprintf("%s { passed = true; %s%s }", w.function(inner, "q"), restore,
		returning(inner, serving(nextType, next, names("q", inner.Params().Len()))))
	anyway := serving(nextType, next, own)
	if count := outer.Results().Len(); count > 0 {
		anyway = strings.Join(names("r", count), ", ") + " = " + anyway
	}
	return fmt.Sprintf("func(%s) (%s) { %spassed := false; defer func() { if !passed { recover(); %s } }(); %s }",
		w.list(outer.Params(), "p"), w.list(outer.Results(), "r"), setup, anyway, returning(outer, run(args, asHandler(w, nextType, passing))))
}

// sameTypes writes the arguments with which a function like outer can call inner. A value that only the
// middleware could have supplied is zero.
func sameTypes(w *typeWriter, inner, outer *types.Signature) (args []string) {
	for want := range inner.Params().Variables() {
		arg := ""
		for i, name := range names("p", outer.Params().Len()) {
			if arg == "" && types.Identical(outer.Params().At(i).Type(), want.Type()) && !slices.Contains(args, name) {
				arg = name
			}
		}
		if arg == "" {
			arg = "*new(" + w.text(want.Type()) + ")"
		}
		args = append(args, arg)
	}
	return args
}

// mutedLink is muting for gin. An Abort cannot be undone, so the middleware runs on a copy of the context.
func mutedLink(w *typeWriter, signature *types.Signature) string {
	context := signature.Params().At(0).Type()
	if signature.Results().Len() > 0 || slices.ContainsFunc([]string{"Copy", "Keys", "Request", "Writer"}, func(name string) bool { return member(context, name) == nil }) {
		w.failed = true
		return ""
	}
	return w.function(signature, "p") + " { " + mutedWriter(w, member(context, "Writer").Type(), "p0.Writer") +
		"copied := p0.Copy(); copied.Writer = muted; defer func() { recover(); p0.Keys, p0.Request = copied.Keys, copied.Request }(); guardFn(copied) }"
}

var mutedMethods = catalog.Go("attachment.muted_methods")

// mutedWriter writes statements that declare the variable muted. It is like writer, of the interface type t,
// except that its methods for sending are those of a nil interface, which hide the real ones.
func mutedWriter(w *typeWriter, t types.Type, writer string) string {
	all, ok := t.Underlying().(*types.Interface)
	if !ok || member(t, site.NameOfType(t)) != nil {
		w.failed = true
		return ""
	}
	var methods []string
	for method := range all.Methods() {
		if mutedMethods.Has(method.Name()) {
			methods = append(methods, method.Name()+strings.TrimPrefix(w.text(method.Type()), "func"))
		}
	}
	return fmt.Sprintf("type sending interface{ %s }; type others struct{ %s }; muted := &struct{ sending; others }{nil, others{%s}}; ",
		strings.Join(methods, "; "), w.text(t), writer)
}

// canMute reports whether a plain edit at n can mute a middleware with this signature.
func canMute(n site.Node, signature *types.Signature) bool {
	plain := plainTypes(n)
	muting(plain, signature)
	return !plain.failed && !slices.ContainsFunc([]string{"recover", "new", "nil", "true", "false"}, func(name string) bool { return !n.Predeclared(name) })
}
