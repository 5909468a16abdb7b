package poller

import (
	"errors"
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// AFD is the driver behind every Windows socket. Its poll request is what select and
// WSAPoll are made of. Microsoft does not document it, but libuv, wepoll and mio all
// rely on it.
const ioctlAFDPoll = 0x12024

// afdEvents is a set of states that a socket may be in.
type afdEvents uint32

const (
	afdReceive     afdEvents = 0x001
	afdSend        afdEvents = 0x004
	afdDisconnect  afdEvents = 0x008 // the peer will send no more
	afdAbort       afdEvents = 0x010 // the connection was reset
	afdLocalClose  afdEvents = 0x020 // this process closed the socket
	afdAccept      afdEvents = 0x080
	afdConnectFail afdEvents = 0x100

	afdBroken = afdAbort | afdLocalClose | afdConnectFail
	afdFinal  = afdBroken | afdDisconnect // a socket never leaves these
)

// eventsFor returns what to ask AFD for. A writer does not ask about a disconnect: a peer
// that sends no more may still read.
func eventsFor(interest Ready) afdEvents {
	events := afdBroken
	if interest&Read != 0 {
		events |= afdReceive | afdAccept | afdDisconnect
	}
	if interest&Write != 0 {
		events |= afdSend
	}
	return events
}

func readyFor(events afdEvents) (ready Ready) {
	if events&afdBroken != 0 {
		return Read | Write | Hangup
	}
	if events&afdDisconnect != 0 {
		ready |= Read | Hangup
	}
	if events&(afdReceive|afdAccept) != 0 {
		ready |= Read
	}
	if events&afdSend != 0 {
		ready |= Write
	}
	return ready
}

// A request asks AFD to answer when a socket is in one of some states. The kernel
// writes the answer over the question.
type request struct {
	overlapped windows.Overlapped // its address names the request in a completion
	info       pollInfo
}

// pollInfo is AFD_POLL_INFO, for one socket.
type pollInfo struct {
	timeout   int64
	sockets   uint32
	exclusive uint32
	socket    windows.Handle
	events    afdEvents
	status    windows.NTStatus
}

// submit does not wait. Unless it fails, exactly one completion will come to afd's
// port, even if the answer is known already.
func (r *request) submit(afd, socket windows.Handle, events afdEvents) error {
	*r = request{info: pollInfo{
		timeout: math.MaxInt64, sockets: 1, socket: socket, events: events,
	}}
	info, size := (*byte)(unsafe.Pointer(&r.info)), uint32(unsafe.Sizeof(r.info))
	err := windows.DeviceIoControl(afd, ioctlAFDPoll,
		info, size, info, size, nil, &r.overlapped)
	if errors.Is(err, windows.ERROR_IO_PENDING) {
		return nil
	}
	return err
}

// cancel makes the completion come soon. It does not stand in for it.
func (r *request) cancel(afd windows.Handle) {
	_ = windows.CancelIoEx(afd, &r.overlapped) // fails only if the completion is on its way
}

// fail makes a request that could not be submitted complete with an error.
func (r *request) fail(port windows.Handle) {
	r.overlapped.Internal = uintptr(windows.STATUS_UNSUCCESSFUL)
	_ = windows.PostQueuedCompletionStatus(port, 0, 0, &r.overlapped) // if the port is broken, Wait says so
}

// answer returns the states that a completed request found. If the request itself
// failed, ok is false.
func (r *request) answer() (events afdEvents, ok bool) {
	switch status := windows.NTStatus(r.overlapped.Internal); {
	case status == windows.STATUS_CANCELLED:
		return 0, true
	case status != windows.STATUS_SUCCESS:
		return 0, false
	case r.info.sockets == 0:
		return 0, true
	}
	return r.info.events, true
}

// openAFD opens the driver itself, not a socket. Requests that are submitted to the
// result complete on port. The sockets that they ask about need not be tied to it.
func openAFD(port windows.Handle) (afd windows.Handle, err error) {
	name, _ := windows.NewNTUnicodeString(`\Device\Afd\Edo`) // any last part will do
	attributes := windows.OBJECT_ATTRIBUTES{ObjectName: name}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	err = windows.NtCreateFile(&afd, windows.SYNCHRONIZE, &attributes, new(windows.IO_STATUS_BLOCK), nil, 0,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, windows.FILE_OPEN, 0, 0, 0)
	if err != nil {
		return 0, os.NewSyscallError(`NtCreateFile \Device\Afd`, err)
	}
	if _, err := windows.CreateIoCompletionPort(afd, port, 0, 0); err != nil {
		windows.Close(afd)
		return 0, os.NewSyscallError("CreateIoCompletionPort", err)
	}
	return afd, nil
}

// baseSocket returns the handle that AFD knows fd by. A firewall or the like may have
// wrapped it in another.
func baseSocket(fd int) (base windows.Handle, err error) {
	const sioBaseHandle = 0x48000022
	var returned uint32
	err = windows.WSAIoctl(windows.Handle(fd), sioBaseHandle, nil, 0, (*byte)(unsafe.Pointer(&base)), uint32(unsafe.Sizeof(base)), &returned, nil, 0)
	return base, os.NewSyscallError("wsaioctl", err)
}
