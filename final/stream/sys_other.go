//go:build !linux

package stream

func sendQueue(int) int { return 0 }
