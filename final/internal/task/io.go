//go:build unix || windows

package task

import "github.com/edo/edo/final/internal/reactor"

type ioDriver = reactor.Reactor
