package socket

import (
	"net"
	"slices"
	"strconv"
	"sync"
	"time"
)

// An IPv6 zone is an interface: its name in an address, and its index in a system call.
// To ask the system for each datagram would be slow, so the list is kept for a minute.
var interfaces struct {
	sync.Mutex
	list    []net.Interface
	fetched time.Time
}

// findInterface returns the zero Interface if none matches.
func findInterface(match func(net.Interface) bool) net.Interface {
	interfaces.Lock()
	defer interfaces.Unlock()
	if time.Since(interfaces.fetched) > time.Minute || !slices.ContainsFunc(interfaces.list, match) {
		if list, err := net.Interfaces(); err == nil {
			interfaces.list, interfaces.fetched = list, time.Now()
		}
	}
	if i := slices.IndexFunc(interfaces.list, match); i >= 0 {
		return interfaces.list[i]
	}
	return net.Interface{}
}

// zoneIndex returns 0 for an unknown zone. The system call will refuse an address
// that needs one.
func zoneIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	}
	return uint32(findInterface(func(i net.Interface) bool { return i.Name == zone }).Index)
}

func zoneName(index uint32) string {
	if index == 0 {
		return ""
	}
	if name := findInterface(func(i net.Interface) bool { return i.Index == int(index) }).Name; name != "" {
		return name
	}
	return strconv.Itoa(int(index))
}
