package scene

import (
	"strconv"
	"strings"
	"time"
)

// Milliseconds writes d to a tenth of a millisecond, as in "12.8 ms".
func Milliseconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d/(100*time.Microsecond))/10, 'f', -1, 64) + " ms"
}

// List writes some names as code, as in "`a`, `b` and `c`".
func List(names []string) string {
	if len(names) == 0 {
		return "nothing"
	}
	text := "`" + strings.Join(names, "`, `") + "`"
	if i := strings.LastIndex(text, "`, `"); i >= 0 {
		text = text[:i] + "` and `" + text[i+len("`, `"):]
	}
	return text
}

// Answer names what a poll has answered.
func Answer(ready bool) string {
	if ready {
		return "`Ready`"
	}
	return "`Pending`"
}
