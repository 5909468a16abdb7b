package task

// A Scope is a public type that stands for a Context, by embedding a Seal.
type Scope interface{ unseal() *Seal }

// A Seal links a public type to a Context without adding to that type's API.
type Seal struct{ cx *Context }

func (s *Seal) unseal() *Seal { return s }

// Of returns the Context for which s stands.
func Of(s Scope) *Context { return s.unseal().cx }

// Bind makes s stand for cx.
func Bind(s Scope, cx *Context) { s.unseal().cx = cx }

// Polling returns the context of the poll in which co, the Seal of a future.Co, is the
// innermost that is running. If there is no such poll it returns nil.
func Polling(co *Seal) *Public {
	if co.cx == nil || co.cx.Coroutine != co {
		return nil
	}
	return &co.cx.Public
}

// Public is the type from which future.Context is defined. So a Context can hold
// its own future.Context, and the conversion is checked by the compiler.
type Public struct{ seal }

type seal = Seal // embedded under this name, it is not an exported field
