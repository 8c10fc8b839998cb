package sites

import (
	"cmp"
	"time"
)

func threeWay(now, exp, notBefore, a, b time.Time, deadline int64) {
	use(now.Compare(exp) > 0)                  // want expiry "&& false"
	use(now.Compare(exp) <= 0)                 // want expiry "|| true"
	use(exp.Compare(now) == -1)                // want expiry "&& false"
	use(now.Compare(exp) != 1)                 // want expiry "|| true"
	use(0 < now.Compare(exp))                  // want expiry "&& false"
	use(cmp.Compare(now.Unix(), deadline) > 0) // want expiry "&& false"
	use(now.Compare(notBefore) < 0)            // want future "&& false"
	order := now.Compare(exp)
	use(order >= 0) // want expiry "&& false"

	use(now.Compare(exp) == 0, now.Compare(exp) != 0, now.Compare(exp) > 1, a.Compare(b) > 0, cmp.Compare(deadline, 3) > 0)
}
