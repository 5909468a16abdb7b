// Package reactor is chapter 4: one thread waits for every socket at once, and
// wakes the tasks whose sockets have become ready.
//
// The first four steps come three times. On Linux they are in epoll.go. On macOS
// and the BSDs they are in poll.go, which the build tag edo_poll also selects. On
// Windows they are in wsapoll.go, and socket_windows.go stands in for socket.go.
package reactor
