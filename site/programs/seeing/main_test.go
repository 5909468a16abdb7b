package main

import "log"

// The tour explains this output line by line.
func Example_events() {
	if err := printEvents(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// parent  spawn
	// parent  queue to global
	// parent  poll from global
	// child   spawn
	// child   queue to ring
	// parent    pending [task]
	// child   poll from ring
	// child     pending [timer]
	// child   wake by timer
	// child   queue to ring
	// child   poll from ring
	// child     ready
	// parent  wake by child
	// parent  queue to ring
	// parent  poll from ring
	// parent    ready
}
