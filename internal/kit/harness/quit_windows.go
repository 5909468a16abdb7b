package harness

import "os"

// quit ends a Go program. Windows has no signal that makes the runtime print a dump.
var quit = os.Kill
