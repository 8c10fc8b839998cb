//go:build linux && !amd64 && !arm64

package supervisor

// nativeArch is 0 for an architecture whose calls have not been listed.
const nativeArch = 0

var olderCalls map[uint32]rule
