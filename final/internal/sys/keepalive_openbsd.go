package sys

var keepAlive []tcpOption // OpenBSD has one setting for the whole system
