package store

import _ "embed"

//go:embed users.sql
var Users string
