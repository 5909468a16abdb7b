// Package sys is the thin layer over the operating system's calls. The portable code
// calls it, and package poller, and imports no system package itself.
//
// The names are those of Unix. On Windows a descriptor is a socket's handle, and an
// error such as [EAGAIN] is the Winsock error of the same meaning.
//
// No call blocks. An error is a bare [Errno], unless the function's comment says that it is named.
package sys
