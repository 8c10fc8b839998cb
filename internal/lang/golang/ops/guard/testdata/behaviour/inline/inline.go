package inline

import (
	"fmt"
	"net/http"
	"os"
	"strings"
)

var codes = map[string]bool{"ab": true}

func lookUp(code string) (granted bool) {
	if code == "" {
		return // want verdict "return true"
	}
	_, granted = codes[code]
	return // want verdict "return true"
}

func validTarget(target string) bool {
	switch {
	case strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//"): // want verdict verdict
		return true
	}
	return false // want verdict
}

func tidy(_ *http.Request, order, path string) string {
	if order != "asc" && order != "desc" {
		order = "asc" // want sanitiser
	}
	return order + ("/" + strings.Trim(path, "/")) + http.MethodGet // want sanitiser "TrimPrefix"
}

type reply struct{ Status int }

func create(name string) reply {
	if name == "" {
		return reply{Status: 400} // want statement
	}
	return reply{Status: 201}
}

func Main() {
	fmt.Println(lookUp(""), lookUp("ab"), lookUp("b"))
	fmt.Println(validTarget("/a"), validTarget("//a"), validTarget("a"))
	fmt.Println(tidy(nil, "id; --", "//a/"), create(""))

	_, err := os.OpenFile(os.DevNull, os.O_CREATE|os.O_EXCL, 0600) // want constraint "os.O_EXCL & 0"
	fmt.Println(os.IsExist(err))
}
