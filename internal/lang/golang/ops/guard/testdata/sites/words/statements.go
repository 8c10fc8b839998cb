package words

import (
	"net/http"
)

type context interface {
	String() error
	NoContent() error
	Blob() error
	Stream() error
	File() error
	Attachment() error
	Inline() error
	IndentedJSON() error
	PureJSON() error
	YAML() error
	Data() error
	Status() error
	Download() error
	JSON() error
	XML() error
	HTML() error
	SendString() error
	Write() error
	Render() error
}

func sendString(c context) error       { return c.String() }       // want retired
func sendNoContent(c context) error    { return c.NoContent() }    // want retired
func sendBlob(c context) error         { return c.Blob() }         // want retired
func sendStream(c context) error       { return c.Stream() }       // want retired
func sendFile(c context) error         { return c.File() }         // want retired
func sendAttachment(c context) error   { return c.Attachment() }   // want retired
func sendInline(c context) error       { return c.Inline() }       // want retired
func sendIndentedJSON(c context) error { return c.IndentedJSON() } // want retired
func sendPureJSON(c context) error     { return c.PureJSON() }     // want retired
func sendYAML(c context) error         { return c.YAML() }         // want retired
func sendData(c context) error         { return c.Data() }         // want retired
func sendStatus(c context) error       { return c.Status() }       // want retired
func sendDownload(c context) error     { return c.Download() }     // want retired
func sendJSON(c context) error         { return c.JSON() }         // want retired
func sendXML(c context) error          { return c.XML() }          // want retired
func sendHTML(c context) error         { return c.HTML() }         // want retired
func sendSendString(c context) error   { return c.SendString() }   // want retired
func sendWrite(c context) error        { return c.Write() }        // want retired
func sendRender(c context) error       { return c.Render() }       // want retired

func checkSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func verifySize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func validateSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func requireSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func ensureSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func assertSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func mustSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func enforceSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func authorizeSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func authoriseSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func authenticateSize(n int) {
	if n > 9 {
		panic(n) // want abort
	}
}

func checks(n int) {
	checkSize(n)        // want statement
	verifySize(n)       // want statement
	validateSize(n)     // want statement
	requireSize(n)      // want statement
	ensureSize(n)       // want statement
	assertSize(n)       // want statement
	mustSize(n)         // want statement
	enforceSize(n)      // want statement
	authorizeSize(n)    // want statement
	authoriseSize(n)    // want statement
	authenticateSize(n) // want statement
}

func answers(w http.ResponseWriter, n int, sendError, fail, unauthorized, forbidden, denied, deny, reject, abort, notFound, badRequest, notAllowed, serverError, internalError func(http.ResponseWriter)) {
	if n > 0 {
		sendError(w) // want statement
		return       // want fallthrough
	}
	if n > 0 {
		fail(w) // want statement
		return  // want fallthrough
	}
	if n > 0 {
		unauthorized(w) // want statement
		return          // want fallthrough
	}
	if n > 0 {
		forbidden(w) // want statement
		return       // want fallthrough
	}
	if n > 0 {
		denied(w) // want statement
		return    // want fallthrough
	}
	if n > 0 {
		deny(w) // want statement
		return  // want fallthrough
	}
	if n > 0 {
		reject(w) // want statement
		return    // want fallthrough
	}
	if n > 0 {
		abort(w) // want statement
		return   // want fallthrough
	}
	if n > 0 {
		notFound(w) // want statement
		return      // want fallthrough
	}
	if n > 0 {
		badRequest(w) // want statement
		return        // want fallthrough
	}
	if n > 0 {
		notAllowed(w) // want statement
		return        // want fallthrough
	}
	if n > 0 {
		serverError(w) // want statement
		return
	}
	if n > 0 {
		internalError(w) // want statement
		return
	}
	w.WriteHeader(n)
}
