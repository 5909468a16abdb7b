// Package ctrlc lets a test interrupt a child process. Windows sends Ctrl-C only to a
// whole console, and only from inside it, so the child presses the keys itself.
package ctrlc
