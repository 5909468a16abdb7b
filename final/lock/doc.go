// Package lock has locks that suspend a task, where package sync's would block its
// worker. Use them for what is held across an await. Around a few lines that never
// await, a sync.Mutex is right, and cheaper.
//
// All are fair: futures are served in the order of their first polls, and the Try
// forms never overtake a waiting future. So a future that has been polled must be
// polled again or dropped, or it will hold up those behind it. Dropping one loses
// nothing but its place. Each wait that finishes costs one unit of the task's
// budget.
//
// One lock may be shared by tasks of several runtimes, and by plain goroutines. A
// method that may wake a task takes the caller's [future.Scope], to keep that task
// on the same worker; a plain goroutine passes nil. No lock may be copied once used.
package lock
