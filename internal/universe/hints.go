package universe

// hints tells the user what to do about each reason that package prove gives for an invalid certificate.
var hints = map[string]string{
	"nothing-accepted":  "widen the universe until it holds a state that the verifier accepts",
	"nothing-dishonest": "widen the universe until it holds a state that the oracle objects to",
	"too-few-controls":  "add two verifiers that are unsound on purpose, under [controls]",
	"control-failed":    "widen the universe or strengthen the oracle, until each control is refuted",
	"miscount":          "this is a fault in naysay; please report it, with the schema",
	"bridge-disagrees":  "run both on that state, and correct the model or the real code",
	"bridge-empty":      "widen the universe until the real code accepts some states and refuses others",
}
