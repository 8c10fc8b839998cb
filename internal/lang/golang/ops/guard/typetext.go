package guard

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// A typeWriter writes types as they must be written at some node.
type typeWriter struct {
	at site.Node
	// namer is set for a woven form, which can add the imports that it needs. A plain form cannot.
	namer *site.Namer
	// failed is set once a type could not be written.
	failed bool
}

func plainTypes(n site.Node) *typeWriter { return &typeWriter{at: n} }

func wovenTypes(n site.Node) *typeWriter { return &typeWriter{at: n, namer: &site.Namer{At: n}} }

func (w *typeWriter) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + w.text(t.Elem())
	case *types.Signature:
		return w.function(t, "")
	case *types.Interface:
		w.failed = w.failed || !t.Empty()
		return "interface{}"
	}
	if types.Identical(t, site.ErrorType) {
		return w.at.ErrorName()
	}
	if text := w.at.TypeText(t); text != "" {
		return text
	}
	if w.namer == nil {
		w.failed = true
		return ""
	}
	return w.namer.Name(t)
}

// function writes a function type. With a prefix, the parameters get names: the prefix and their index.
func (w *typeWriter) function(signature *types.Signature, prefix string) string {
	w.failed = w.failed || signature.Variadic()
	var params, results []string
	for i := range signature.Params().Len() {
		param := w.text(signature.Params().At(i).Type())
		if prefix != "" {
			param = prefix + strconv.Itoa(i) + " " + param
		}
		params = append(params, param)
	}
	for result := range signature.Results().Variables() {
		results = append(results, w.text(result.Type()))
	}
	text := strings.Join(results, ", ")
	if len(results) > 1 {
		text = "(" + text + ")"
	}
	return strings.TrimSpace("func(" + strings.Join(params, ", ") + ") " + text)
}

// patches returns a woven form with the imports that it needs, or nil if a type could not be written.
func (w *typeWriter) patches(patches ...weave.Patch) []weave.Patch {
	if w.failed {
		return nil
	}
	return w.namer.Patches(patches...)
}
