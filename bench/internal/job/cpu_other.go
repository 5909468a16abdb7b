//go:build !linux

package job

import "errors"

func cpuTime() int64 { return Must[int64](0, errors.New("the benchmark needs Linux")) }
