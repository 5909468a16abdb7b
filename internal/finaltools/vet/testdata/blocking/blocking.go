package blocking

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/internal/finaltools/vet/testdata/helpers"
)

var _ = future.Async(func(*future.Co) int {
	time.Sleep(1) // want "^time.Sleep blocks the worker; await timer.Sleep$"
	return 1
})

type leaf struct{ c chan int }

func (l *leaf) Poll(*future.Context) future.Poll[int] {
	return future.Ready(<-l.c) // want "a receive from a Go channel blocks"
}

func channels(_ *future.Co, ctx context.Context, c chan int) {
	c <- 1          // want "a send on a Go channel blocks the worker; await bridge.Send"
	<-time.After(1) // want "await timer.Sleep"
	<-ctx.Done()    // want "await bridge.Done"
	for range c {   // want "a range over a Go channel"
	}
	select { // want "a select with no default"
	case v := <-c:
		_ = v
	case c <- 1:
	}
	select {
	case c <- <-c: // want "a receive"
	case <-c:
		time.Sleep(1) // want "time.Sleep"
	default:
	}
	go fmt.Println(<-c) // want "a receive"
}

func calls(_ *future.Co, f *os.File, conn net.Conn, tcp *net.TCPConn, l net.Listener, wg *sync.WaitGroup, rt *final.Runtime) {
	os.ReadFile("x")       // want "os.ReadFile blocks the worker; use package file"
	f.Write(nil)           // want "f.Write blocks"
	os.Stdin.Read(nil)     // want "os.Stdin.Read blocks"
	net.Dial("tcp", "")    // want "await socket.Dial"
	net.LookupHost("")     // want "await socket.Resolve"
	conn.Read(nil)         // want "conn.Read blocks"
	tcp.Write(nil)         // want "tcp.Write blocks"
	l.Accept()             // want "l.Accept blocks"
	io.ReadAll(conn)       // want "io.ReadAll blocks"
	fmt.Fprintln(conn, "") // want "fmt.Fprintln blocks"
	defer wg.Wait()        // want "wg.Wait blocks"
	lines := bufio.NewScanner(f)
	lines.Scan()                      // want "lines.Scan blocks.*package stream"
	bufio.NewScanner(os.Stdin).Scan() // want `read file.New\(os.Stdin\)`
	_, _ = final.BlockOn(rt, &leaf{}) // want "only returns ErrNested"
	_, _ = bridge.Wait[int](nil, nil) // want "only returns ErrNested"
}

type store[T any] struct{}

func (s store[T]) load()     { ping(3) }
func ping(n int)             { pong(n) }
func pong(n int)             { ping(n - 1); os.Stat("x") }
func hand(c chan int)        { c <- 1 }
func offer(c chan int)       { c <- 1 }
func polled(*future.Co)      { time.Sleep(1) } // want "time.Sleep"
func background()            { go ping(1) }
func join(w *sync.WaitGroup) { w.Wait() }

func stop(quit chan int, w *sync.WaitGroup) {
	close(quit)
	w.Wait()
}

func throughHelpers(co *future.Co, once *sync.Once, wg *sync.WaitGroup) {
	store[int]{}.load()  // want "load blocks the worker, in os.Stat at blocking.go:[0-9]+; run it in final.SpawnBlocking"
	helpers.Slow()       // want "helpers.Slow blocks the worker, in time.Sleep at helpers.go:13"
	hand(make(chan int)) // want "in a send on a Go channel"
	join(wg)             // want "in w.Wait"
	func() { ping(1) }() // want "this function literal blocks"
	nap := func() { time.Sleep(1) }
	nap()        // want "nap blocks"
	once.Do(nap) // want "the function given to once.Do blocks"

	slices.IndexFunc([]int{1}, func(int) bool { nap(); return true })        // want "given to slices.IndexFunc"
	future.Await(co, future.Map(&leaf{}, func(int) int { nap(); return 1 })) // want "given to future.Map"
}

func fine(co *future.Co, unknown chan int, mu *sync.Mutex, w io.Writer, conn net.Conn, wg *sync.WaitGroup) {
	final.SpawnBlocking(co, func() int { time.Sleep(1); return <-unknown })
	go func() { time.Sleep(1) }()
	go time.Sleep(1)
	time.AfterFunc(1, func() { <-unknown })
	select {
	case v, ok := <-unknown:
		_, _ = v, ok
	case unknown <- 1:
	default:
	}
	offer(unknown)
	stop(unknown, wg)
	polled(co)
	background()
	helpers.Quick()
	helpers.Excused()
	mu.Lock()
	mu.Unlock()
	log.Print("x")
	os.Stdout.WriteString("x")
	fmt.Fprintln(os.Stderr, conn)
	fmt.Fprintln(w)
	bufio.NewScanner(strings.NewReader("")).Scan()
	conn.Close()
}

func reply(to chan<- int) future.Future[int] {
	return future.Async(func(*future.Co) int { to <- 1; return 1 })
}

func outside(rt *final.Runtime) {
	buffered := make(chan int, 1)
	_, _ = final.BlockOn(rt, reply(buffered))
	<-buffered
	time.Sleep(1)
}
