//go:build slow

package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/finaltools/tracefile"
	"github.com/edo/edo/internal/finaltools/tracefile/tracetest"
	"github.com/edo/edo/internal/kit/replay"
)

func drawTrace(r *replay.Replay) ([]byte, error) { return ReplayPage("run.json", r) }

func serveTrace(t *testing.T, file []byte, opening int) (*tracefile.Trace, *httptest.Server) {
	trace, err := tracefile.Read(bytes.NewReader(file))
	require.NoError(t, err)
	server := httptest.NewServer(trace.Handler(opening, drawTrace))
	t.Cleanup(server.Close)
	return trace, server
}

// openTrace opens a trace's page. That page changes its own address a moment after each
// step, and Firefox would take that for the end of the next open. So it is stopped first.
func (r reader) openTrace(address string, screen browser.Screen) {
	r.Helper()
	keepAddress := func() { r.sees(`void (history.replaceState = () => {})`, "undefined") }
	keepAddress()
	r.open(address, screen)
	r.Cleanup(keepAddress)
}

// walk steps through the open trace, and returns the numbers of the events that it saw.
// At each, the user must see the sentence and the tasks that it names.
func (r reader) walk(steps int) []int {
	r.Helper()
	script, err := os.ReadFile("testdata/replay_walk.js")
	require.NoError(r, err)
	var got struct {
		Seen   []int
		Faults []string
	}
	require.NoError(r, r.tab.Evaluate(fmt.Sprintf("(%s)(%d)", script, steps), &got))
	assert.Empty(r, got.Faults)
	return got.Seen
}

// eventsOf reads from the file itself which task has an address, the numbers of the
// events about that task, and how many events there are.
func eventsOf(t *testing.T, file []byte, address string) (task int, numbers []int, total int) {
	var parsed struct {
		TraceEvents []struct {
			Ph   string
			Args struct {
				Task, By int
				Attrs    struct{ Addr string }
			}
		}
	}
	require.NoError(t, json.Unmarshal(file, &parsed))
	for _, e := range parsed.TraceEvents {
		if e.Ph != "M" {
			total++
		}
		if e.Args.Attrs.Addr == address {
			task = e.Args.Task
		}
		if task != 0 && (e.Args.Task == task || e.Args.By == task) {
			numbers = append(numbers, total)
		}
	}
	return task, numbers, total
}

// farApart is a trace of 64 workers, in which tasks with long names that look like
// markup wake each other, from the first worker to the last and back.
func farApart() []byte {
	var events []string
	add := func(worker int, cat, ph, args string, values ...any) {
		events = append(events, fmt.Sprintf(`{"cat":%q,"ph":%q,"pid":1,"tid":%d,"args":{%s}}`, cat, ph, worker+1, fmt.Sprintf(args, values...)))
	}
	for i := range 24 {
		add(0, "spawn", "i", `"task":%d,"runtime":1,"name":%[2]q,"site":%[2]q,"attrs":{%[2]q:%[2]q}`, 100_000+i, markup)
		add(0, "queue", "i", `"task":%d,"to":"ring","toWorker":%d`, 100_000+i, 62+i%2)
	}
	add(0, "poll", "B", `"task":100000`)
	add(63, "poll", "B", `"task":100001`)
	add(0, "wake", "i", `"task":100019,"cause":"task","by":100000`)
	add(63, "wake", "i", `"task":100000,"cause":"task","by":100001`)
	add(63, "wake", "i", `"task":100020,"cause":"task","by":100001`)
	return []byte(`{"metadata":{"edo":{"version":1,"runtimes":[{"pid":1,"workers":64}]}},"traceEvents":[` + strings.Join(events, ",") + "]}")
}

func TestTraceFilesInABrowser(t *testing.T) {
	run := newReader(t).run
	file, addresses := tracetest.Record(t, 16, 8)
	address := addresses[25]
	task, own, total := eventsOf(t, file, address)
	trace, server := serveTrace(t, file, 2100)
	const (
		number = `parseInt($(".count").textContent)`
		listed = `[...document.querySelectorAll(".script > ol > li:not([hidden]) .sentence")]`
	)
	onlyTheClient := fmt.Sprintf(`%s.every((s) => s.textContent.includes("client #%d"))`, listed, task)

	run("the user moves through the whole file", func(r reader) {
		r.openTrace(server.URL, browser.Screen{})
		r.sees(`$(".count").textContent`, fmt.Sprint("2100 / ", total))
		seen := r.walk(70)
		assert.Equal(r, []int{70, 2169}, []int{len(seen), seen[len(seen)-1]})
		r.press(browser.End + strings.Repeat(browser.ArrowLeft, 3))
		r.sees(number, strconv.Itoa(total-3))
		r.sees(`[300, 900, 1500].forEach((value) => Object.assign($(".track input"), { value }).dispatchEvent(new Event("input")))`, "undefined")
		r.sees(number+` + " " + $(".track input").value`, "1500 1500")
		r.click(".jump input")
		r.press("1234" + browser.Enter + browser.ArrowRight)
		r.sees(number+` + location.hash`, "1235#event=1235")
	})
	run("the user finds a client by its address, and follows it", func(r reader) {
		r.openTrace(server.URL+"/?event=1", browser.Screen{Phone: true, Dark: true})
		r.click("summary")
		r.press("/" + address + browser.Enter)
		r.sees(`$(".following span").textContent + `+onlyTheClient, fmt.Sprintf("Only client #%dtrue", task))
		r.sees(`/addr=`+address+`spawned at tracetest.tracetest.go:\d+/.test($(".cast").textContent)`, "true")
		assert.Equal(r, own, r.walk(len(own)+1))
		r.press(browser.ArrowLeft)
		r.sees(`location.hash`, fmt.Sprintf("#event=%d&task=%d", own[len(own)-2], task))
		r.click(".following button")
		r.sees(`$(".following").hidden`, "true")
		r.press(browser.ArrowLeft)
		r.sees(number, strconv.Itoa(own[len(own)-2]-1))
	})
	run("a bookmark keeps the event and the task, and playing follows it", func(r reader) {
		r.openTrace(fmt.Sprintf("%s/#event=%d&task=%d", server.URL, own[5], task), browser.Screen{})
		r.sees(number+` + "" + `+onlyTheClient, fmt.Sprint(own[5], "true"))
		r.stopTheClock()
		r.press(" ")
		r.sees(number, strconv.Itoa(own[6]))
		r.sees(`[...due].forEach((f) => (due.delete(f), f())), `+number+` === `+strconv.Itoa(own[9]), "true")
	})
	run("a written page finds and follows with no server", func(r reader) {
		page, err := drawTrace(trace.From(total - 800))
		require.NoError(r, err)
		r.openTrace(onDisk(r.T, map[string][]byte{"run.html": page})+"run.html", browser.Screen{})
		r.sees(number, strconv.Itoa(total-800))
		r.press("/CLIENT " + address)
		r.sees(`$(".found").children.length`, "1")
		r.click(".found .facts")
		r.sees(onlyTheClient, "true")
		assert.Equal(r, slices.DeleteFunc(slices.Clone(own), func(n int) bool { return n < total-800 }), r.walk(len(own)))
	})
	run("tasks that are far apart are both in sight, and their text stays text", func(r reader) {
		_, server := serveTrace(r.T, farApart(), 1)
		for i, screen := range []browser.Screen{{}, {Phone: true}} {
			r.openTrace(fmt.Sprint(server.URL, "/?", i), screen)
			for _, scroll := range []string{"0", "9999"} {
				r.sees(`$(".live .board").scrollTop = `+scroll+`, $(".script [value='48']").click(), `+number, "48")
				assert.Len(r, r.walk(99), 6)
			}
		}
		r.press("/img")
		r.sees(`$(".found .facts").textContent + document.images.length`, markup+"="+markup+"spawned at "+markup+"5 events0")
		faults, err := r.tab.LayoutFaults()
		require.NoError(r, err)
		assert.Empty(r, faults)
	})
	run("the page says when its server has stopped", func(r reader) {
		r.openTrace(server.URL+"/?event=7", browser.Screen{})
		server.Close()
		r.press(browser.End)
		r.sees(`$(".trouble").textContent.slice(0, 27)`, "The server does not answer.")
		r.press(browser.ArrowRight)
		r.sees(number+` + $(".trouble").textContent`, "8")
	})
}
