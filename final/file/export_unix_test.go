//go:build unix

package file

var HasInput = hasInput
