package bridge

import (
	"context"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// Done returns a future that is ready when ctx ends, with ctx.Err(). Dropping it
// stops watching ctx.
//
// To end a task with a context, select on Done, or from outside call
// context.AfterFunc(ctx, handle.Abort).
func Done(ctx context.Context) future.Future[error] { return wait.ForContext(ctx) }
