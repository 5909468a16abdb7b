// Package channel carries values between tasks.
//
//   - [Bounded] and [Unbounded] make a queue, in which each value is received once.
//   - [Oneshot] carries one value: a reply, usually.
//   - A [Broadcast] gives every value to every subscriber that keeps up.
//   - A [Watch] holds only the latest value.
//
// A sender can wait for its receivers to go away: see [Gone]. A Watch cannot, because
// its watchers are never closed.
//
// Futures are served in the order of their first polls, and the Try forms never
// overtake a waiting future. So a future that has been polled must be polled again
// or dropped. Each wait that finishes costs one unit of the task's budget.
//
// Every method except a future's Poll and Drop is safe for concurrent use, by tasks
// of any runtime and by plain goroutines. A method that may wake a task takes the
// caller's [future.Scope], to keep that task on the same worker; a plain goroutine
// passes nil.
//
// # Who drops a value
//
// Sending on a queue or a oneshot hands the value over. If nobody will ever receive
// it, the channel calls its Drop method, if it has one. The ends of those channels
// have a Drop method, and a struct that contains an end should pass Drop on. Only a
// TrySend that fails leaves the value with its caller. A Broadcast and a Watch give
// out copies, and never drop them.
package channel
