package socket

var keepAlive []tcpOption // OpenBSD has one setting for the whole system
