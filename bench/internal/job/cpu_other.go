//go:build !linux

package job

func cpuTime() int64 { panic("the benchmark needs Linux") }
