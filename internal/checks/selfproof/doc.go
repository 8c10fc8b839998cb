// Package selfproof proves naysay's own bundle verifier sound within the bounds
// that docs/vac-proof.md explains. It is all tests, and they pin the certificate.
package selfproof
