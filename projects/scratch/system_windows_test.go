package scratch_test

import "github.com/edo/edo/internal/kit/socktest"

// transit is how many milliseconds a byte may need to cross a socktest.Pair, which
// is a TCP connection here.
const transit = 100

// oneWay is not a pipe, because WSAPoll takes only sockets.
var oneWay = socktest.Pair
