// Package winsock has a thin Go function for each call of Winsock, the socket
// library of Windows, that the book needs. Package golang.org/x/sys/windows lacks
// most of them, since Go's own sockets do not wait for readiness.
//
// A socket is a handle, which is kept in an int, as a descriptor is on Unix. A
// call that fails gives -1 and Winsock's error. On other systems the package is empty.
package winsock
