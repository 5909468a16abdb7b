package trace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// ServeConsole lets `edo console PATH` watch the recorder's runtimes, until
// [Recorder.Close]. It makes a Unix socket at path, which only this user and root
// (on Windows, an administrator) can open. It replaces a socket that nobody listens on,
// and nothing else. Under Wine, which has no Unix sockets, the error is errors.ErrUnsupported.
//
// It serves from goroutines of its own, so it answers when every worker is blocked.
func (r *Recorder) ServeConsole(path string) error {
	listener, err := listenPrivately(path)
	if err != nil {
		return fmt.Errorf("trace: console socket %q: %w", path, err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		for ctx.Err() == nil {
			if conn, err := listener.Accept(); err == nil {
				serving.Go(func() { r.answer(ctx, conn) })
			} else if ctx.Err() == nil {
				time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			}
		}
	})
	r.onClose(func() error {
		defer serving.Wait()
		cancel()
		return listener.Close()
	})
	return nil
}

// answer replies to one query, and hangs up.
func (r *Recorder) answer(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	defer conn.Close()
	context.AfterFunc(ctx, func() { conn.Close() })

	var q query
	if json.NewDecoder(io.LimitReader(conn, 1024)).Decode(&q) == nil {
		_ = json.NewEncoder(conn).Encode(r.report(q)) // the console may have gone
	}
}

// listenPrivately limits who may open the socket between bind and listen, which net.Listen
// cannot. Until it listens nobody can connect, so it is never open to others.
func listenPrivately(path string) (net.Listener, error) {
	switch {
	case path == "" || path[0] == '@' || strings.ContainsRune(path, 0):
		return nil, errors.New("it must be the name of a file, since an abstract socket is open to every user")
	case len(path) > maxPath:
		return nil, fmt.Errorf("the path is longer than %d bytes", maxPath)
	}
	if err := removeStale(path); err != nil {
		return nil, err
	}

	socket, err := bind(path)
	if err != nil {
		return nil, err
	}
	defer socket.Close() // the listener has a copy

	var listener net.Listener
	if err = makePrivate(path); err == nil {
		err = listen(socket)
	}
	if err == nil {
		listener, err = net.FileListener(socket)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(true)
	return listener, nil
}

// removeStale clears away the socket of a program that was killed.
func removeStale(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, err := os.Stat(filepath.Dir(path)) // for a missing folder, Windows's bind blames the network
		return err
	case err != nil:
		return err
	case info.Mode().Type() != fs.ModeSocket:
		return errors.New("a file that is not a socket is in the way")
	}
	conn, err := net.Dial("unix", path)
	switch {
	case err == nil:
		conn.Close()
		return errors.New("another program is listening there")
	case errors.Is(err, errRefused):
		return os.Remove(path)
	}
	return err
}
