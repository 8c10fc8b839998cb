package main

import (
	"fmt"
	"os"

	"example.com/ticket"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		os.Exit(2) // want:unfired
	}
	if err := ticket.Check(string(text)); err != nil {
		fmt.Println(err)
		os.Exit(1) // want:caught
	}
}
