// Npmtools installs the npm packages that the tests and the linters use, and prints their node_modules.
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
	fmt.Println(modules)
}
