//go:build linux

package launcher

import (
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/mutant"
)

// waysToStart returns the ways to start a launcher, the best first. It gets a session of its own, so that
// Ctrl-C reaches only naysay.
func waysToStart(setup Setup) []*syscall.SysProcAttr {
	if setup.Mode != mutant.Namespaces {
		return []*syscall.SysProcAttr{{Setsid: true}}
	}
	one := syscall.SysProcAttr{
		Setsid: true, Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		// An overlay works with the rights of whoever mounted it, and needs these.
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_PTRACE, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN},
	}
	if !setup.Connect.NeedNetwork() {
		one.Cloneflags |= unix.CLONE_NEWNET
	}
	if os.Geteuid() != 0 {
		return []*syscall.SysProcAttr{&one}
	}
	// Root keeps all users, so that its tests can still read their files, or run a server as one of them.
	all := one
	all.UidMappings, all.GidMappings, all.GidMappingsEnableSetgroups = sameIDs("/proc/self/uid_map"), sameIDs("/proc/self/gid_map"), true
	return []*syscall.SysProcAttr{&all, &one}
}

// sameIDs maps each id that this process's namespace has to itself.
func sameIDs(path string) (ranges []syscall.SysProcIDMap) {
	table, _ := os.ReadFile(path) // with no ranges, the start fails
	for line := range strings.Lines(string(table)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}

var hardwareAddress = sync.OnceValue(func() []byte {
	interfaces, _ := net.Interfaces() // the tests could not list them either
	for _, i := range interfaces {
		if len(i.HardwareAddr) == 6 {
			return i.HardwareAddr
		}
	}
	return nil
})

// raiseLoopback brings up the loopback interface of a new network, and gives it the machine's hardware address. Code
// that looks for one, as for a UUID, would otherwise take another path than in an ordinary run.
func raiseLoopback(hardware []byte) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	if hardware != nil {
		// This is struct ifreq, with a sockaddr.
		request := struct {
			name    [unix.IFNAMSIZ]byte
			family  uint16
			address [22]byte
		}{name: [unix.IFNAMSIZ]byte{'l', 'o'}, family: unix.ARPHRD_LOOPBACK}
		copy(request.address[:], hardware)
		// Some kernels refuse. That is no reason to do without the sandbox.
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(socket), unix.SIOCSIFHWADDR, uintptr(unsafe.Pointer(&request)))
	}
	loopback, _ := unix.NewIfreq("lo") // only a long name fails
	loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

// systemPowers are the capabilities with which root could change the machine, or the sandbox, without
// naming a file.
var systemPowers = []int{
	unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_BOOT, unix.CAP_SYS_TIME, unix.CAP_SYS_MODULE, unix.CAP_SYS_RAWIO,
	unix.CAP_SYS_PTRACE, unix.CAP_SYS_PACCT, unix.CAP_SYSLOG, unix.CAP_BPF, unix.CAP_MAC_ADMIN, unix.CAP_AUDIT_CONTROL,
}

// dropPowers takes systemPowers from the calling thread for good, and from any user but root all capabilities.
func dropPowers() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if os.Geteuid() == 0 {
		if err := unix.Capget(&header, &sets[0]); err != nil {
			return err
		}
	}
	for _, power := range systemPowers {
		sets[power/32].Permitted &^= 1 << (power % 32)
	}
	for i := range sets {
		sets[i].Effective, sets[i].Inheritable = sets[i].Effective&sets[i].Permitted, 0
	}
	if err := unix.Capset(&header, &sets[0]); err != nil {
		return err
	}
	return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
}
