// Package second goes wrong in every way that the harness explains.
package second

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	first "github.com/edo/edo/internal/kit/harness/testdata/book/chapters/01-first"
)

//edo:step 2.1
func Double(n int) int {
	return n * 2
}

//edo:step 2.2
func Commit(fault string) {
	var mu sync.Mutex
	var shared int
	switch fault {
	case "panic":
		panic("oh no")
	case "goroutine":
		go func() { panic("elsewhere") }()
		time.Sleep(time.Hour)
	case "earlier":
		first.Head(nil)
	case "recursion":
		Commit(fault)
	case "unlock":
		mu.Unlock()
	case "exit":
		os.Exit(3)
	case "exit0":
		os.Exit(0)
	case "goexit":
		runtime.Goexit()
	case "parked":
		first.Park()
	case "receive":
		<-make(chan int)
	case "leak":
		go func() { make(chan int) <- 1 }()
	case "relock":
		mu.Lock()
		mu.Lock() // again
	case "loop":
		for {
			shared = Double(shared)
		}
	case "nap":
		for {
			time.Sleep(time.Millisecond)
		}
	case "flood":
		for {
			fmt.Println("again")
		}
	case "memory":
		for all := [][]byte{}; ; {
			all = append(all, make([]byte, 64<<20))
		}
	case "doubling":
		for text := "x"; ; {
			text += text
		}
	case "goroutines":
		go Commit(fault)
		go Commit(fault)
		select {}
	case "empty loop":
		first.Stay(0)
	case "race":
		go func() { shared = 1 }()
		shared = 2
		time.Sleep(time.Second)
	case "print":
		fmt.Println("--- FAIL: not really")
		println("panic: nor this")
		fmt.Print(strings.Repeat("long", 1000))
	}
}
