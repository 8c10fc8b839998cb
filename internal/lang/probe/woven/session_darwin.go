package woven

import "syscall"

func session() int {
	id, _ := syscall.Getsid(0)
	return id
}
