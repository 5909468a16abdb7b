package sys

import "golang.org/x/sys/windows"

var keepAlive = []tcpOption{
	{windows.TCP_KEEPIDLE, keepAliveSeconds}, {windows.TCP_KEEPINTVL, keepAliveSeconds}, {windows.TCP_KEEPCNT, keepAliveProbes},
}
