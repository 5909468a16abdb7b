package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/edo/edo/bench/internal/job"
)

// measureKV starts a server, and has redis-benchmark send it the command j.Workload:
// j.Times requests on each of j.Tasks connections, so many at a time.
func measureKV(ctx context.Context, p program, j job.Job, pipeline int) (job.Result, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	args := []string{"-addr", "127.0.0.1:" + port}
	if filepath.Base(p.path) == "redis-server" {
		args = []string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--appendonly", "no"}
	}
	server := p.command(ctx, args)
	server.Dir = "/" // where redis-server finds no dump to load
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := server.Start(); err != nil {
		return nil, err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	conn, err := dialWhenUp(port)
	if err != nil {
		return nil, err
	}
	defer conn.Close()

	// Each key is chosen a hundred times or more on average, so chance misses none.
	requests := j.Tasks * j.Times
	keys, first, last := min(1000, requests/100), "old", "old"
	command := []string{j.Workload, "key:__rand_int__"}
	if j.Workload == "SET" {
		last = "new"
		command = append(command, last)
	}
	if err := askEachKey(conn, keys, "*3\r\n$3\r\nSET\r\n$16\r\nkey:%012d\r\n$3\r\n"+first+"\r\n", "+OK\r\n"); err != nil {
		return nil, err
	}
	before, err1 := cpuTime(server.Process.Pid)
	done, took, err2 := redisBenchmark(ctx, fmt.Sprintf("-p %s -c %d -n %d -r %d -P %d", port, j.Tasks, requests, keys, pipeline), command)
	after, err3 := cpuTime(server.Process.Pid)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	result := job.Result{"done": done, "ns": took, "cpu": float64(after-before) / done}
	return result, askEachKey(conn, keys, "*2\r\n$3\r\nGET\r\n$16\r\nkey:%012d\r\n", "$3\r\n"+last+"\r\n")
}

var summary = regexp.MustCompile(`(?s)(\d+) requests completed.*throughput summary: ([\d.]+)`)

// redisBenchmark returns how many replies came, and the nanoseconds for each. It fails if one is an error.
func redisBenchmark(ctx context.Context, flags string, command []string) (done, ns float64, err error) {
	printed, err := output(ctx, "", "redis-benchmark", append(strings.Fields("-h 127.0.0.1 "+flags), command...)...)
	if err != nil {
		return 0, 0, err
	}
	found := summary.FindStringSubmatch(printed)
	if found == nil {
		return 0, 0, fmt.Errorf("redis-benchmark gave no summary:\n%s", printed)
	}
	done, err1 := strconv.ParseFloat(found[1], 64)
	rate, err2 := strconv.ParseFloat(found[2], 64)
	return done, 1e9 / rate, errors.Join(err1, err2)
}

// freePort is for redis-server, which cannot pick one.
func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func dialWhenUp(port string) (conn net.Conn, err error) {
	for began := time.Now(); time.Since(began) < 10*time.Second; time.Sleep(5 * time.Millisecond) {
		if conn, err = net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			return conn, nil
		}
	}
	return nil, fmt.Errorf("the server does not listen: %w", err)
}

// askEachKey puts each key's number in the request, and checks the replies.
func askEachKey(conn net.Conn, keys int, request, want string) error {
	var requests []byte
	for key := range keys {
		requests = fmt.Appendf(requests, request, key)
	}
	_, err := conn.Write(requests)
	if err := errors.Join(err, conn.SetReadDeadline(time.Now().Add(10*time.Second))); err != nil {
		return err
	}
	reply := make([]byte, len(want))
	for key := range keys {
		if n, err := io.ReadFull(conn, reply); string(reply[:n]) != want {
			return errors.Join(fmt.Errorf("for key %d the server sent %q, and not %q", key, reply[:n], want), err)
		}
	}
	return nil
}
