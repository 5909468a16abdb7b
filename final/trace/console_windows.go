package trace

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

const (
	maxPath    = windows.UNIX_PATH_MAX - 1
	errRefused = windows.WSAECONNREFUSED
)

func bind(path string) (*os.File, error) {
	const flags = windows.WSA_FLAG_OVERLAPPED | windows.WSA_FLAG_NO_HANDLE_INHERIT
	h, err := windows.WSASocket(windows.AF_UNIX, windows.SOCK_STREAM, 0, nil, 0, flags)
	if errors.Is(err, windows.WSAEAFNOSUPPORT) {
		return nil, fmt.Errorf("this system has no Unix sockets: %w", errors.ErrUnsupported)
	}
	if err != nil {
		return nil, err
	}
	if err := windows.Bind(h, &windows.SockaddrUnix{Name: path}); err != nil {
		return nil, errors.Join(err, windows.Closesocket(h))
	}
	return os.NewFile(uintptr(h), path), nil
}

func listen(socket *os.File) error {
	return windows.Listen(windows.Handle(socket.Fd()), windows.SOMAXCONN)
}

// makePrivate replaces the rights that path got from its folder. To connect to a socket,
// a process needs the right to write its file.
func makePrivate(path string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	// Inherit nothing (P), and allow (A) all (FA) to this user and the administrators (BA).
	rights, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")(A;;FA;;;BA)")
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	// A socket's file is a reparse point that leads nowhere, so it must not be followed.
	file, err := windows.CreateFile(name, windows.WRITE_DAC, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return err
	}
	err = windows.SetKernelObjectSecurity(file, windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, rights)
	return errors.Join(err, windows.CloseHandle(file))
}
