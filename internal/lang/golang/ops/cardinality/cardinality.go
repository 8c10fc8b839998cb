// Package cardinality makes code take several things for one. Each operator has a file.
package cardinality

import "github.com/naysay/naysay/internal/lang/golang/site"

// Family lists the operators.
var Family = site.Family{Operators: []*site.Operator{First, Duplicate, Key}}
