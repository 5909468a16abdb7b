package compile

import (
	"strings"

	"github.com/stretchr/testify/assert"
)

// checkChains holds what the corpus's dump.go printed, on both back ends, to what is right.
func (p project) checkChains(printed string) {
	at := func(words string) string { return "@" + p.lineOf("dump.go", words) }
	for name, want := range map[string]string{
		"dumped": "2 main.topmost" + at("Join(middle") + "(future.Join(main.midway" + at("time.Hour, inner") +
			"(timer.Timeout(main.deferring" + at("Await(co, f)") + "(main.(*porter).doze" + at("Await(co,\n") +
			"(timer.Timeout(timer.Timer))))))(timer.Timer))",
		"chained": "true true true; true true true",
		"piled":   "true true; false true; false true",
	} {
		_, rest, _ := strings.Cut(printed, "\n"+name+" whole 0: ")
		got, _, _ := strings.Cut(rest, "; result")
		assert.Equal(p, want, got, name)
	}
}
