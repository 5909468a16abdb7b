// Package batch allocates futures many at a time.
//
// Await calls a future through an interface, so Go puts every awaited future on the
// heap. None may be used twice: its maker may keep the pointer, and Drop it at any later
// time. But one allocation can serve many.
package batch
