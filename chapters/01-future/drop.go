package future

// Drop gives up on f, which must not be polled afterwards. Step 2.8 is the
// first to call it, and chapter 5 builds cancelling on it.
//
// A future that holds something, such as a place in a queue, releases it in
// a Drop method. It is safe to call that method after Ready, or twice. It is
// never called during a poll of the same future.
func Drop[T any](f Future[T]) {
	if holder, ok := f.(interface{ Drop() }); ok {
		holder.Drop()
	}
}
