package awkward

import (
	"io"
	"os"
)

func Windows(n int, errs []error) (error, string) {
	errs = append(errs, // want collect
		os.Remove("é"),
	)
	if n == 0 {
		return nil, ""
	}
	/* want return `"a\nb\nc"` */ return io.EOF, `a
b
c`
}
