package socktest

import "golang.org/x/sys/windows"

// ECONNREFUSED is the error of a connect to a port on which nobody listens.
const ECONNREFUSED = windows.WSAECONNREFUSED

// Open lists the process's sockets, so that a test can see one that has leaked.
// Other handles come and go with Go's threads.
func Open() (open []int) {
	for handle := windows.Handle(4); handle < 8192; handle += 4 {
		if handle == windows.Stdin {
			continue // the harness is reading it, and any other call on a pipe waits for that read
		}
		if IsOpen(int(handle)) {
			open = append(open, int(handle))
		}
	}
	return open
}
