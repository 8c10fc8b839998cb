package abort

import (
	"log"
	"os"
)

var (
	osExit = os.Exit
	fatalf = log.Fatalf
	printf = log.Printf
)

type program struct{ exit, onExit func(int) }

type machine struct{ exit func(string) }

func Aliases(p program, m machine, logger *log.Logger) {
	stop := logger.Fatal
	osExit(1) // want abort
	osExit(0)
	fatalf("x") // want abort
	printf("x")
	stop("x") // want abort
	p.exit(0)
	p.exit(2) // want abort
	p.onExit(1)
	m.exit("state")
}
