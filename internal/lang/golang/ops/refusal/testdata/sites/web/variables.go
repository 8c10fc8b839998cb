package web

import "net/http"

func Chosen(w http.ResponseWriter, n int) {
	status, width := http.StatusOK, 0
	if n == 0 {
		status = http.StatusForbidden // want http "if false { status = http.StatusForbidden }"
	}
	if n == 1 {
		status = http.StatusCreated
		width = 404
	}
	w.WriteHeader(status)
	println(width)
}

func FailsEitherWay(w http.ResponseWriter, n int) {
	status := http.StatusInternalServerError
	if n == 0 {
		status = http.StatusNotFound
	}
	w.WriteHeader(status)
}

func OnlyWorded(w http.ResponseWriter, n, status int) {
	if n == 0 {
		status = http.StatusNotFound
	}
	http.Error(w, "no", status) // want http
}
