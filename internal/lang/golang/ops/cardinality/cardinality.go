// Package cardinality makes code take several things for one. Each operator has a file.
package cardinality

import "github.com/naysay/naysay/internal/lang/golang/site"

// Family holds the operators. Each adds itself, in its own file.
var Family site.Family
