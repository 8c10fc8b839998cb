package seed

// A Value is what a part held, or is to hold.
type Value struct {
	Kind Kind
	// Data is the content of text or bytes, or a number or a truth value as JSON writes it.
	Data []byte
	// Times, if set, repeats Data.
	Times int
	// Keys and Items are the first entries of a Map, the public fields of a Struct, or the Items of a List. For a part
	// that is a Call, Keys has the parameters that it leaves out.
	Keys  []string
	Items []Value
}

// A Kind is the sort of a value.
type Kind string

// The kinds. As a new value, Other stands for one that no program expects, and Code has a name in Data.
const (
	None   Kind = "none"
	Bool   Kind = "bool"
	Number Kind = "number"
	Text   Kind = "text"
	Bytes  Kind = "bytes"
	List   Kind = "list"
	Map    Kind = "map"
	Struct Kind = "struct"
	Code   Kind = "code"
	Other  Kind = "other"
)

// A Spoil is one change to a part.
type Spoil struct {
	Op    Op
	Value Value
	// Key and Index are as the operation says.
	Key   string
	Index int
	// Field, if set, is the field of the part that is changed, in a copy.
	Field string
	// What describes the result, as in "sig with one byte changed".
	What string
	// Noun is what the part is called there.
	Noun string
	// Within is the name of the value that is changed inside an encoded token, if any.
	Within string
	// Outdated has the words that described the old value and do not fit the new one, such as "rsa" for a key file.
	Outdated []string
	// Cost is higher for a change that a reader would find stranger.
	Cost int
}

// An Op is a way of changing a part.
type Op int

const (
	// Set writes Value in its place.
	Set Op = iota
	// Borrow writes the code Key in its place.
	Borrow
	// Omit leaves its entry out.
	Omit
	// Put gives the map or the call an entry Key with Value, and Delete takes that entry from a map.
	Put
	Delete
	// Shorten drops the last byte, Flip changes it, and Append adds Value.
	Shorten
	Flip
	Append
	// Replace writes Value in place of the first occurrence of Key.
	Replace
	// Segment splits the text at each Key, and writes Value in place of piece Index. Encoded does the same with
	// Value in URL-safe base64.
	Segment
	Encoded
)

// An Edit is the code for a spoil: steps to run first, and the part's new text.
type Edit struct {
	Before []Step
	Text   string
}
