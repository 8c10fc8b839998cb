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
	case *types.Slice:
		return "[]" + w.text(t.Elem())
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
	results := w.list(signature.Results(), "")
	if signature.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("func(" + w.list(signature.Params(), prefix) + ") " + results)
}

// list writes parameters or results, with names as function gives them.
func (w *typeWriter) list(variables *types.Tuple, prefix string) string {
	texts := make([]string, variables.Len())
	for i := range texts {
		if texts[i] = w.text(variables.At(i).Type()); prefix != "" {
			texts[i] = prefix + strconv.Itoa(i) + " " + texts[i]
		}
	}
	return strings.Join(texts, ", ")
}

// patches returns a woven form with the imports that it needs, or nil if a type could not be written.
func (w *typeWriter) patches(patches ...weave.Patch) []weave.Patch {
	if w.failed {
		return nil
	}
	return w.namer.Patches(patches...)
}
