package finder

import (
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

// ignoreComment accepts all the usual comment marks, since the file's language is unknown.
var ignoreComment = regexp.MustCompile(`(?i)(<!--|#+|//+|--+|;+)[ \t]*naysay:ignore\b(.*)`)

func comments(data []byte) []lang.Comment {
	var found []lang.Comment
	for _, at := range ignoreComment.FindAllSubmatchIndex(data, -1) {
		text := string(data[at[4]:at[5]])
		if string(data[at[2]:at[3]]) == "<!--" {
			text, _, _ = strings.Cut(text, "-->")
		}
		found = append(found, lang.Comment{Start: at[0], Text: strings.TrimSpace(text)})
	}
	return found
}

// uncommented drops ignore comments: excluding a site must not change its id.
func uncommented(text string) string { return ignoreComment.ReplaceAllString(text, "") }
