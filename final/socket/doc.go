// Package socket has TCP, UDP and Unix sockets whose operations are futures.
//
// Networks, addresses and errors are those of package net. An error is a
// *net.OpError that works with errors.Is, or a bare io.EOF. There are no deadlines:
// put a timer.TryTimeout around the operation. The manual, docs/runtime.md, lists the
// few other differences.
//
// A socket belongs to the runtime on which it was opened, and is closed when that
// runtime closes, if not before. Tasks of any runtime may use it. Package stream
// adds buffering and copying, and package bridge wraps a [Conn] as a net.Conn.
// [Adopt] goes the other way.
package socket
