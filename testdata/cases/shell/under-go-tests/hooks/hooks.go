package hooks

import _ "embed"

//go:embed message.sh
var Message string
