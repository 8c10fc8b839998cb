// Npmtools installs the npm packages that the tests and the linters use, and prints the node_modules of
// those in testdata/package.json.
package main

import (
	"fmt"
	"log"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func main() {
	modules, err := testtree.InstallNodeModules()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := testtree.InstallNode22Modules(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(modules)
}
