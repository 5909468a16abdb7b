//go:build unix && !darwin && !openbsd

package sys

import "golang.org/x/sys/unix"

var keepAlive = []tcpOption{
	{unix.TCP_KEEPIDLE, keepAliveSeconds}, {unix.TCP_KEEPINTVL, keepAliveSeconds}, {unix.TCP_KEEPCNT, keepAliveProbes},
}
