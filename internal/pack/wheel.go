package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
)

const metadata = `Metadata-Version: 2.4
Name: naysay
Version: %s
Summary: %s
Project-URL: Homepage, %s
License-Expression: %s
License-File: LICENSE
Description-Content-Type: text/markdown

%s`

// wheel holds no Python. The binary is one of its scripts, so no process stands between it and the user.
func (r release) wheel() file {
	stem := "naysay-" + r.python
	info := stem + ".dist-info/"
	description := "Wheel-Version: 1.0\nGenerator: naysay\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(r.platform.wheel, ".") {
		description += "Tag: py3-none-" + tag + "\n"
	}
	members := []file{
		{name: stem + ".data/scripts/" + r.platform.program(), content: r.binary, executable: true},
		{name: info + "licenses/LICENSE", content: r.licence},
		{name: info + "METADATA", content: fmt.Appendf(nil, metadata, r.python, summary, homepage, spdx, r.readme)},
		{name: info + "WHEEL", content: []byte(description)},
	}
	record := file{name: info + "RECORD"}
	for _, f := range members {
		digest := sha256.Sum256(f.content)
		record.content = fmt.Appendf(record.content, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(digest[:]), len(f.content))
	}
	record.content = append(record.content, record.name+",,\n"...)
	return file{name: stem + "-py3-none-" + r.platform.wheel + ".whl", content: zipped(append(members, record))}
}
