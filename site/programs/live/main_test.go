package main

// The tours explain these outputs line by line.

func Example_request() {
	request()
	// Output:
	// The server starts.
	//     serve   is spawned
	//     serve   goes to the global queue
	//     serve   is polled, with 128 units
	//     serve   is Pending, with 128 left, and waits to read
	//     worker  parks
	// A client connects.
	//     serve   is woken by its socket
	//     serve   goes to the LIFO slot
	//     serve   is polled, with 128 units
	//     echo    is spawned
	//     echo    goes to the LIFO slot
	//     serve   is Pending, with 127 left, and waits to read
	//     echo    is polled, with 127 units
	//     echo    is Pending, with 127 left, and waits to read
	//     worker  parks
	// It says hello.
	//     echo    is woken by its socket
	//     echo    goes to the LIFO slot
	//     echo    is polled, with 128 units
	//     echo    is Pending, with 126 left, and waits to read
	//     worker  parks
	// It hangs up.
	//     echo    is woken by its socket
	//     echo    goes to the LIFO slot
	//     echo    is polled, with 128 units
	//     echo    is Ready, with 127 left
}

func Example_abandon() {
	abandon()
	// Output:
	// aborted both; done: false false
	// first:  {Value:slow Err:<nil>}
	// second: {Value: Err:edo: task was aborted or its runtime closed: context canceled}
}

func Example_order() {
	order()
	// Output:
	// Workers: 1           c a b
	// CurrentThread: true  a b c
}

func Example_refused() {
	refused()
	// Output:
	// edo: Config.Workers is 4, but must be 0 or 1 with CurrentThread
	// edo: Config.PausedClock is true, but needs CurrentThread
	// edo: Config.GlobalQueueInterval is 1, but must be at least 2, or local tasks could starve
}

func Example_deep() {
	deep()
	// Output:
	// slept at a depth of 1000000
}

func Example_adder() {
	adder()
	// Output:
	// 10 <nil>
}

func Example_nested() {
	nested()
	// Output:
	// edo: cannot wait for a runtime from inside one: bridge.Wait was called in a task; use Await
}
