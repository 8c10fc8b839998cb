// Package auth makes the checks of permission, role, ownership and signature
// say yes. Each operator has a file; names.go holds how such checks are told
// from other code.
package auth

import "github.com/naysay/naysay/internal/lang/golang/site"

// Family holds the operators. auth.predicate runs first: if a function's body
// is one check, that check is its site and no other operator's.
var Family = site.Family{First: []string{"auth.predicate"}}
