package process_test

import (
	"fmt"
	"log"
	"os/exec"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/process"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
)

func ExampleOutput() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	// If the time runs out, the future is dropped, and that kills the child.
	list := process.Output(exec.Command("go", "list", "fmt"))
	out, err := final.BlockOn(rt, timer.TryTimeout(time.Minute, list))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q %v\n", out.Value, out.Err)
	// Output: "fmt\n" <nil>
}

func ExampleStart() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	fmt.Println(final.BlockOn(rt, future.Async(func(co *future.Co) error {
		child, err := future.Try(co, process.Start(exec.Command("gofmt"), process.Stdin, process.Stdout))
		if err != nil {
			return err
		}
		defer child.Drop()

		// A long input needs a task of its own, or both pipes may fill.
		if _, err := future.Try(co, child.Stdin.Write([]byte("x:=1+2\n"))); err != nil {
			return err
		}
		child.Stdin.Close()
		line, err := future.Try(co, stream.NewBufferedReader(child.Stdout).ReadLine(80))
		if err != nil {
			return err
		}
		fmt.Printf("%s\n", line)
		return future.Await(co, child.Wait())
	})))
	// Output:
	// x := 1 + 2
	// <nil> <nil>
}
