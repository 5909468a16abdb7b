package stopping_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/stopping"
)

func TestStopping_04_CancelWakesEveryWaiter(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		token := stopping.NewToken()
		waits := []*waiter[struct{}]{start(token.Canceled()), start(token.Canceled()), start(token.Canceled())}
		for _, w := range waits {
			w.mustWait(t, "Canceled, on a new token,")
			w.poll()
		}
		require.False(t, token.IsCanceled(), "A new token says that it is canceled.")

		token.Cancel()
		token.Cancel()
		require.True(t, token.IsCanceled(), "After Cancel, the token says that it is not canceled.")
		for i, w := range waits {
			require.True(t, w.finished(), "The token is canceled, and waiter %d of 3 still sleeps. Was the waker of its latest poll woken?", i+1)
			w.drop()
		}
		require.True(t, start(token.Canceled()).finished(), "A wait that begins after Cancel must be Ready. Nothing will ever wake it.")
	})
}

func TestStopping_04_CancelGoesDownAndNeverUp(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		root := stopping.NewToken()
		first, second, third := root.Child(), root.Child(), root.Child()
		grandchild := third.Child()
		w := start(grandchild.Canceled())

		second.Cancel()
		require.False(t, root.IsCanceled() || first.IsCanceled() || third.IsCanceled(), "Canceling a child canceled its parent, or another child.")
		w.mustWait(t, "Canceled, on a token that nobody has canceled,")

		root.Cancel()
		require.True(t, first.IsCanceled() && third.IsCanceled(), "A token was canceled, and one of its children was not.")
		require.True(t, grandchild.IsCanceled(), "A token was canceled, and the child of its child was not.")
		require.True(t, w.finished(), "A token was canceled from above, and its waiter still sleeps.")
		late := grandchild.Child()
		require.True(t, late.IsCanceled() && start(late.Canceled()).finished(), "The child of a canceled token must begin canceled. No later Cancel will reach it.")
		late.Cancel()
	})
}

func TestStopping_04_OneTaskMayWaitTwice(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for quitter := range 2 {
			token := stopping.NewToken()
			pair := []future.Future[struct{}]{token.Canceled(), token.Canceled()}
			task := start(future.Join(pair[0], pair[1]))
			future.Drop(pair[quitter])
			future.Drop(pair[quitter])
			future.Drop(token.Canceled())
			token.Cancel()
			require.True(t, task.woken(), "One task waited twice for a token, with the same waker. It dropped one wait, and the other lost its wake.")
		}
	})
}

func TestStopping_04_ALongLivedTokenKeepsNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		root := stopping.NewToken()
		token := root.Child()
		mustNotGrow(t, "Waits on a token begin and are dropped, as in a Select in a loop, and something of each is kept.", func() {
			w := start(token.Canceled())
			w.poll()
			w.drop()
		})
		mustNotGrow(t, "Children are made and canceled, one for each request, and the parent keeps something of each.", func() {
			child := token.Child()
			w := start(child.Canceled())
			child.Cancel()
			w.finished()
		})
	})
}

func TestStopping_04_AWakerMayComeBack(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "stopping.4", func(s *explore.Scenario) {
			root := stopping.NewToken()
			mustSynchronize(s, "IsCanceled", func() { root.IsCanceled() })
			mustSynchronize(s, "Canceled", func() { start(root.Canceled()).drop() })
			mustSynchronize(s, "Cancel", stopping.NewToken().Cancel)

			s.OnDeadlock("Cancel holds a token's lock while it calls code that needs it.\nThat may be a child's Cancel, or a waker: these wakers use both tokens.")
			child := root.Child()
			cx := future.NewContext(&hook{func() {
				start(root.Canceled()).drop()
				start(child.Canceled()).drop()
			}})
			root.Canceled().Poll(cx)
			child.Canceled().Poll(cx)
			root.Cancel()
		})
	})
}

func TestStopping_04_CancelRacesEverything(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "stopping.4", func(s *explore.Scenario) {
			token := stopping.NewToken()
			var w *waiter[struct{}]
			s.Go("waiter", func() { w = start(token.Canceled()) })
			s.Go("canceler", token.Cancel)
			if s.Wait(); !w.finished() {
				s.Failf("A wake was lost: the token is canceled, and its waiter sleeps.")
			}
		})
		race(t, "stopping.4", func(s *explore.Scenario) {
			root := stopping.NewToken()
			var w *waiter[struct{}]
			s.Go("parent", func() { w = start(root.Child().Canceled()) })
			s.Go("canceler", root.Cancel)
			if s.Wait(); !w.finished() {
				s.Failf("A child was made while its parent was being canceled, and the cancel never reached its waiter.")
			}
		})
		race(t, "stopping.4", func(s *explore.Scenario) {
			token := stopping.NewToken()
			s.Go("waiter", start(token.Canceled()).drop)
			s.Go("canceler", token.Cancel)
			if s.Wait(); !token.IsCanceled() {
				s.Failf("A wait was dropped during Cancel, and the token is not canceled.")
			}
		})
		race(t, "stopping.4", func(s *explore.Scenario) {
			root := stopping.NewToken()
			child := root.Child()
			w := start(child.Child().Canceled())
			s.OnDeadlock("a parent and its child are canceled at the same time, and neither call returns.")
			s.Go("parent", root.Cancel)
			s.Go("child", child.Cancel)
			if s.Wait(); !w.finished() {
				s.Failf("A parent and its child were canceled at the same time, and neither cancel reached the grandchild's waiter.")
			}
		})
	})
}
