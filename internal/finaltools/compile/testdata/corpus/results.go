package main

import (
	"fmt"

	"github.com/edo/edo/final/future"
)

func init() {
	for name, start := range map[string]func() future.Future[struct{}]{"noResult": noResult, "noResultDefers": noResultDefers} {
		cases[name] = func() future.Future[int] { return noted(start()) }
	}
	for i := range twoResults() {
		cases[fmt.Sprint("twoResults", i)] = func() future.Future[int] { return noted(twoResults()[i]) }
	}
	cases["unwanted"] = unwanted
}

func noResult() future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		note(aWhile.String(), future.Await(co, future.Do(func(*future.Co) {})))
		future.Await(co, future.Do(func(co *future.Co) {
			for burn() {
				if future.Await(co, wait(fuel)) == 2 {
					return
				}
			}
		}))
		if burn() {
			goto end
		}
		future.Await(co, wait(1))
	end:
	})
}

func noResultDefers() future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		defer func() { note(describe(recover())) }()
		if future.Await(co, wait(1)) == 1 {
			panic("recovered")
		}
	})
}

func twoResults() []future.Future[future.Result[any]] {
	var peek func() error
	return []future.Future[future.Result[any]]{
		future.TryAsync(func(co *future.Co) (any, error) { return failIfOdd(future.Await(co, wait(1))) }),
		future.TryAsync(func(co *future.Co) (any, error) { return future.Try(co, attempt(2, errOdd)) }),
		future.TryAsync(func(co *future.Co) (any, error) { return nil, nil }),
		future.TryAsync(func(co *future.Co) (any, error) { return seen(1), future.Await(co, wait(errOdd)) }),
		future.TryAsync(func(co *future.Co) (any, error) {
			defer note("deferred")
			return future.Try(co, attempt(3, errOdd))
		}),
		future.TryAsync(func(co *future.Co) (_ any, err error) {
			_, err = future.Try(co, attempt(4, errOdd))
			return
		}),
		future.TryAsync(func(co *future.Co) (v any, err error) {
			err = future.Await(co, wait(errOdd))
			if err := error(nil); err == nil {
				return 5, err
			}
			return 6, err
		}),
		future.TryAsync(func(co *future.Co) (v any, err error) {
			defer func() { v, err = describe(recover()), fmt.Errorf("%v, %w", v, err) }()
			v = future.Await(co, wait(7))
			return failIfOdd(future.Await(co, wait(9)))
		}),
		future.TryAsync(func(co *future.Co) (v any, err error) {
			for i := range 2 {
				defer func() { v = fmt.Sprint(v, i) }()
			}
			v, err = future.Await(co, wait(1)), errOdd
			return err, nil
		}),
		future.Map(future.TryAsync(func(co *future.Co) (v any, err error) {
			peek = func() error { return err }
			return future.Try(co, attempt(8, errOdd))
		}), func(r future.Result[any]) future.Result[any] { note(peek()); return r }),
	}
}

// A result that nobody takes is dropped, unless it comes with an error.
func unwanted() future.Future[int] {
	late := func(failure error) future.Future[future.Result[*resource]] {
		return future.TryAsync(func(co *future.Co) (r *resource, err error) {
			defer func() { recover(); r, err = &resource{fmt.Sprint(failure)}, failure }()
			future.Await(co, wait(1))
			return
		})
	}
	return future.Map(future.Join(late(nil), late(errOdd)), func(all []future.Result[*resource]) int { return len(all) })
}
