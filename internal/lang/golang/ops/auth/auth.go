// Package auth makes the checks of permission, role, ownership and signature
// say yes. Each operator has a file; names.go holds how such checks are told
// from other code.
package auth

import "github.com/naysay/naysay/internal/lang/golang/site"

// Family lists the operators. Predicate claims the one check of a function that has no other.
var Family = site.Family{Operators: []*site.Operator{Predicate, Call, Compare, Flag, Middleware}}
