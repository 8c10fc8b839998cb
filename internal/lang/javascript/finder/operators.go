package finder

import "github.com/naysay/naysay/internal/lang/catalog"

// Operators are the operators for JavaScript and TypeScript. Each is declared in a
// comment in the folder script, above the code that finds its sites.
var Operators = catalog.Operators(script, "//")
