// Package auth makes checks of permissions, roles, ownership and signatures let every caller in. Such
// checks are recognised by the words in their names: see names.go, and the lists auth.* in package
// catalog.
package auth

import "github.com/naysay/naysay/internal/lang/golang/site"

// Family holds the operators. auth.predicate runs first: if a function's body
// is one check, that check is its site and no other operator's.
var Family = site.Family{First: []string{"auth.predicate"}}
