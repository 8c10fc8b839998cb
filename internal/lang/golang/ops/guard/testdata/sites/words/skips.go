package words

import (
	"net/http"
)

func texts(list []string) (n int) {
	for _, s := range list {
		if s == ".." {
			continue // want skip
		}
		if s == "../" {
			continue // want skip
		}
		if s == "..\\" {
			continue // want skip
		}
		if s == "__proto__" {
			continue // want skip
		}
		if s == "javascript:" {
			continue // want skip
		}
		if s == "<" {
			continue // want skip
		}
		if s == "/../" {
			continue // want skip
		}
		if s == "Proxy-Authorization" {
			continue // want skip
		}
		if s == "Set-Cookie" {
			continue // want skip
		}
		if s == "X-Api-Key" {
			continue // want skip
		}
		if s == "X-Auth-Token" {
			continue // want skip
		}
		if s == "Access-Control-Allow-Origin" {
			continue // want skip
		}
		n++
	}
	return n
}

func limits(n, maxSize, maximumSize, limitSize int) int {
	for ; ; n++ {
		if n > maxSize {
			break // want skip
		}
		if n > maximumSize {
			break // want skip
		}
		if n > limitSize {
			break // want skip
		}
	}
	return n
}

func places(r *http.Request, host, hostname, origin, origins, domain, domains, scheme string) {
	if host == "a" { // want skip
		r.AddCookie(nil)
	}
	if hostname == "a" { // want skip
		r.SetBasicAuth("a", "b")
	}
	if origin == "a" { // want skip
		r.SetBasicAuth("a", "b")
	}
	if origins == "a" { // want skip
		r.SetBasicAuth("a", "b")
	}
	if domain == "a" { // want skip
		r.SetBasicAuth("a", "b")
	}
	if domains == "a" { // want skip
		r.SetBasicAuth("a", "b")
	}
	if scheme == "a" { // want skip
		r.SetBasicAuth("a", "b")
	}
}
