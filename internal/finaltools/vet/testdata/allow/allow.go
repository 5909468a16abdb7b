package allow

import (
	"time"

	"github.com/edo/edo/final/future"
)

func body(*future.Co) {
	time.Sleep(1) //edo:allow blocking on its line
	time.Sleep(1) // want "time.Sleep blocks"

	//edo:allow blocking on the line above
	//edo:allow unawaited with another
	_, _ = future.Yield(), <-time.After(1)
	time.Sleep(1) // want "time.Sleep blocks"

	time.Sleep(1) /* want "time.Sleep blocks" "allows nothing: the drop check" */ //edo:allow drop the wrong check
	time.Sleep(1) /* want "time.Sleep blocks" "needs a check and a reason" */     //edo:allow blocking
	time.Sleep(1) /* want "time.Sleep blocks" "CHECK is one of unawaited," */     //edo:allow all of them
}
