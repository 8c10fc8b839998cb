package sites

import (
	"log"
	"math/rand"
	"time"
)

type Clock interface {
	Now() time.Time
	Since(time.Time) time.Duration
}

type Token interface {
	Expired() bool
	NotExpired() bool
	DeleteExpired() bool
	Created() time.Time
}

func use(...any) {}

func readings(c Clock, timeFunc func() time.Time, t *time.Time, token Token) {
	use(time.Now())     // want ahead "time.Now().Add(100 * 365 * 24 * time.Hour)" behind "Add(-100"
	use(c.Now())        // want ahead behind
	use(timeFunc())     // want ahead behind
	use(time.Since(*t)) // want ahead "(*t).Add(-100" behind "(*t).Add(100"
	use(time.Until(*t)) // want ahead "Add(-100" behind
	use(c.Since(*t))    // want ahead behind
	use(token.Created())
	time.Now()
}

func timed() {
	start := time.Now()
	defer func() {
		took := time.Since(start)
		log.Printf("took %v ms", float64(took.Milliseconds()))
	}()
	if time.Since(start) > time.Second {
		log.Print("slow")
	}
	use(rand.NewSource(time.Now().UnixNano()))
}

func measured() time.Duration {
	start := time.Now() // want ahead behind
	log.Print(start)
	return time.Since(start) // want ahead behind
}

func stamped() (at time.Time) {
	at = time.Now() // want ahead behind
	return
}

func limits(now, expiresAt, notBefore, stamp, other time.Time, ttl, d time.Duration, exp int64, token Token) {
	use(now.After(expiresAt))              // want swap "now.Before(expiresAt)" expiry "&& false"
	use(now.Before(expiresAt))             // want swap "now.After(expiresAt)" expiry "|| true"
	use(!expiresAt.Before(stamp))          // want swap expiry "&& false"
	use(now.Sub(stamp) > ttl)              // want expiry "&& false"
	use(now.Sub(stamp).Seconds() <= 60)    // want expiry "|| true"
	use(stamp.Before(now.Add(-d)))         // want swap expiry "&& false"
	use(now.Unix() >= exp)                 // want expiry "&& false"
	use(token.Expired())                   // want expiry "&& false"
	use(token.NotExpired())                // want expiry "|| true"
	use(now.Before(notBefore.Add(-d)))     // want swap future "&& false"
	use(stamp.After(now.Add(time.Minute))) // want swap future "&& false"
	use(stamp.After(now))                  // want swap expiry "|| true" future "&& false"
	use(stamp.Before(other))               // want swap

	age := now.Sub(stamp)
	use(age < -d) // want future "&& false"

	use(now.Hour() > 12, ttl > d, exp > 0, token.DeleteExpired(), time.Time.Before(now, stamp))
}

type Date struct{ time.Time }

type Odd struct{ time.Time }

func (Odd) After() {}

func embedded(d, exp *Date, o Odd, t time.Time, claims interface{ NotBefore() time.Time }) {
	use(t.Before((exp.Time).Add(+time.Second))) // want swap expiry "|| true"
	use(t.Before(claims.NotBefore()))           // want swap future "&& false"
	use(d.Before(t))                            // want swap
	use(o.Before(t))
}
