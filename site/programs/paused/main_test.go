package main

import "log"

// The tours explain these outputs line by line.

func Example_torn() {
	must(play(torn))
	// Output:
	// apple is red
	// (still listening)
	// yellow is lime
}

func Example_lent() {
	must(play(lent))
	// Output:
	// apple is red
	// (still listening)
	// banana is yellow
	// lime is green
}

func Example_abort() {
	must(play(abort))
	// Output:
	// main: Abort has returned
	// query: defer
	// handler: defer
	// main: edo: task was aborted or its runtime closed: context canceled
}

func Example_unstarted() {
	must(play(unstarted))
	// Output:
	// OnDrop false: permit back false
	// OnDrop true: permit back true
}

func Example_slow() {
	must(play(slow))
	// Output:
	// queue      1 2 3 4 5
	// broadcast  (missed 3) 4 5
	// watch      5
}

func Example_actor() {
	must(play(actor))
	// Output:
	// 10 <nil>
	// 30 <nil>
	// 0 channel: closed
}

func Example_stuck() {
	must(play(stuck))
	// Output:
	// with first still queued: context deadline exceeded
	// with first dropped: <nil>
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
