package exits

import (
	"fmt"
	"log"
	"os"
)

func say(n int) int {
	fmt.Println("evaluated", n)
	return n
}

func serve() error {
	fmt.Println("served")
	return nil
}

func try(numbers chan int) {
	defer func() { fmt.Println("recovered", recover(), len(numbers)) }()
	log.Panic(say(1), <-numbers, len(numbers) > 5 && say(2) > 0, func() int { return say(3) }(), func() { say(5) } == nil, serve(), say(4)) // want abort
}

func Main() {
	numbers := make(chan int, 1)
	numbers <- 7
	try(numbers)
	os.Exit(say(3)) // want abort
	say(4)
}
