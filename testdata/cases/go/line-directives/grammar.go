package grammar

import "errors"

//line grammar.y:400
func Parse(s string) error {
	if s == "" {
		return errors.New("empty") // want:caught
	}
//line other.y:1
	if s == "?" {
		return errors.New("unknown") // want:unfired
	}
	return nil
}
