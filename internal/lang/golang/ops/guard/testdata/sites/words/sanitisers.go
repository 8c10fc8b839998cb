package words

import (
	"archive/tar"
	"archive/zip"
	"mime/multipart"
	"net/url"
	"path"
)

func named(s string, sanitise, escapeIt, htmlEscape, stripTags, cleanPath func(string) string) {
	s = sanitise(s)   // want sanitiser
	s = escapeIt(s)   // want sanitiser
	s = htmlEscape(s) // want sanitiser
	s = stripTags(s)  // want sanitiser
	s = cleanPath(s)  // want sanitiser
}

func withRaw(s string, sanitize func(base, raw string) string) string {
	return sanitize("/", s) // want sanitiser
}

func withInput(s string, sanitize func(base, input string) string) string {
	return sanitize("/", s) // want sanitiser
}

func withValue(s string, sanitize func(base, value string) string) string {
	return sanitize("/", s) // want sanitiser
}

func withText(s string, sanitize func(base, text string) string) string {
	return sanitize("/", s) // want sanitiser
}

func withHtml(s string, sanitize func(base, html string) string) string {
	return sanitize("/", s) // want sanitiser
}

func withContent(s string, sanitize func(base, content string) string) string {
	return sanitize("/", s) // want sanitiser
}

func fromURL(f *url.URL) string               { return path.Base(f.Path) }     // want sanitiser
func fromForm(f *multipart.FileHeader) string { return path.Base(f.Filename) } // want sanitiser
func fromTar(f *tar.Header) string            { return path.Base(f.Name) }     // want sanitiser
func fromZip(f *zip.File) string              { return path.Base(f.Name) }     // want sanitiser
