package main

import "github.com/edo/edo/final/future"

// This file has no machine of its own.
func fromAnotherFile(t *tally) future.Future[int] { return future.Async(t.byPointer) }
