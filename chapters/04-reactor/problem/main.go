// Problem reads two sockets on chapter 3's executor, in each of the two ways
// that need no reactor. One blocks the thread, and the other keeps it busy.
package main

import (
	"errors"
	"fmt"
	"log"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/demo"
	"github.com/edo/edo/internal/kit/rawsock"
)

// read is the future of some bytes from fd. It adds its system calls to calls.
func read(fd int, calls *int) future.Future[time.Time] {
	buffer := make([]byte, 64)
	return future.Func[time.Time](func(cx *future.Context) future.Poll[time.Time] {
		*calls++
		_, err := rawsock.Read(fd, buffer)
		if errors.Is(err, rawsock.EAGAIN) || errors.Is(err, rawsock.EINTR) {
			cx.Waker().Wake() // nobody else will
			return future.Pending[time.Time]()
		}
		check(err)
		return future.Ready(time.Now())
	})
}

// client returns our end of a socket whose other end speaks after delay.
func client(delay time.Duration, nonBlocking bool) int {
	ours, theirs, err := rawsock.Pair()
	check(err)
	check(rawsock.SetNonblock(ours, nonBlocking))
	time.AfterFunc(delay, func() {
		_, err := rawsock.Write(theirs, []byte("hello"))
		check(err)
	})
	return ours
}

func serveBoth(name string, nonBlocking bool) {
	e, calls := waker.NewExecutor(waker.NewCondParker()), 0
	start, cpu := time.Now(), demo.CPUTime()
	slow := waker.Spawn(e, nil, read(client(time.Second, nonBlocking), &calls))
	quickHeard := waker.BlockOn(e, read(client(0, nonBlocking), &calls))
	e.RunUntil(slow.Sent)
	fmt.Printf("  %-16s%16d ms%12s%8d ms\n", name, quickHeard.Sub(start).Milliseconds(),
		demo.Count(calls), (demo.CPUTime() - cpu).Milliseconds())
}

func main() {
	demo.Needs("3")
	fmt.Println("Two tasks each read a socket, on chapter 3's executor.")
	fmt.Println("The slow client speaks after a second, and the quick one at once.")
	fmt.Println()
	fmt.Printf("  %-16s%19s%12s%11s\n", "sockets", "quick one heard in", "reads", "CPU")
	serveBoth("blocking", false)
	serveBoth("non-blocking", true)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
