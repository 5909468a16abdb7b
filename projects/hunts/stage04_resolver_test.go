package hunts_test

import (
	"context"
	"errors"
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/projects/hunts/resolver"
)

func TestHunts_04_EveryAnswerIsRemembered(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		const name, address = "shop.example", "192.0.2.7"
		for _, delay := range []time.Duration{30 * ms, 250 * ms, 20 * time.Second} {
			r := newRig(t)
			questions := 0
			var names *resolver.Resolver
			names = resolver.New(r.Runtime, func(id int, name string) {
				questions++
				r.notef("the server gets question %d, about %s", id, name)
				r.at(r.now()+delay, func(co *executor.Co) {
					r.notef("the server answers question %d: %s", id, address)
					names.Answer(co.Context(), id, address)
				})
			})
			// resolve runs one caller, and the rig for long enough that any answer comes.
			resolve := func() (result future.Result[string], took time.Duration) {
				began := r.now()
				took = waker.Forever
				r.at(began, func(co *executor.Co) {
					r.notef("a task calls Resolve")
					result = executor.Await(co, names.Resolve(name))
					took = r.now() - began
					r.notef("it gets %q, with the error %v", result.Value, result.Err)
				})
				r.runUntil(began + time.Minute)
				return result, took
			}

			switch first, took := resolve(); {
			case delay < 100*ms && (first.Value != address || took != delay):
				r.failf("The server answered after %v, and the caller did not get the address then.", delay)
			case delay > 100*ms && (!errors.Is(first.Err, context.DeadlineExceeded) || took != 100*ms):
				r.failf("The server was slow, so the caller should have got DeadlineExceeded after 100ms.")
			case questions != 1:
				r.failf("One call of Resolve sent the server %d questions.", questions)
			}
			if second, took := resolve(); second.Value != address || took != 0 || questions != 1 {
				r.failf("The server answered long ago, but the second caller found the name unknown.")
			}
		}
	})
}

func TestHunts_04_AnAnswerIsRememberedAsSoonAsItComes(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		const name, address = "shop.example", "192.0.2.7"
		const delay = 2347 * ms // not a round number, at which a repair's own timer might fire
		r := newRig(t)
		var names *resolver.Resolver
		names = resolver.New(r.Runtime, func(id int, name string) {
			r.notef("the server gets question %d, about %s", id, name)
			r.at(r.now()+delay, func(co *executor.Co) {
				r.notef("the server answers question %d: %s", id, address)
				names.Answer(co.Context(), id, address)
			})
		})
		known := false
		for _, when := range []time.Duration{0, delay + ms} {
			r.at(when, func(co *executor.Co) {
				r.notef("a task calls Resolve")
				result := executor.Await(co, names.Resolve(name))
				r.notef("it gets %q, with the error %v", result.Value, result.Err)
				known = result.Value == address && r.now() == when
			})
		}
		r.runUntil(delay + time.Second)
		if !known {
			r.failf("The second caller came just after the answer, and found the name unknown.\n" +
				"An answer must be noticed when it comes, and not when some timer fires.")
		}
	})
}
