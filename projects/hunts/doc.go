//edo:supplied

// Package hunts holds the tests of seven programs to repair, and of one test to
// write. Each is in a folder of its own.
package hunts
