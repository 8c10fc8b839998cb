// Package cardinality makes edits that only a test with two of something can catch: it stops a loop
// after one element, lets a duplicate through, or makes two keys equal.
package cardinality

import "github.com/naysay/naysay/internal/lang/golang/site"

// Family holds the operators. Each adds itself where it is declared.
var Family site.Family
