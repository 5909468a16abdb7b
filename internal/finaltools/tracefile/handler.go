package tracefile

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/edo/edo/internal/kit/replay"
)

// Handler serves the trace to the viewer's trace.js. The draw function makes a page.
//
//	/                  a page that opens at the event numbered opening
//	/?event=N&task=ID  a page of the events around N; with ID, only those about that task
//	/tasks?find=WORDS  the tasks that have every word, as JSON
func (t *Trace) Handler(opening int, draw func(*replay.Replay) ([]byte, error)) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /tasks", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(t.find(r.FormValue("find"))) // only the connection can fail
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		number, err := strconv.Atoi(cmp.Or(r.FormValue("event"), strconv.Itoa(opening)))
		if err != nil {
			http.Error(w, "An event is named by its number.", http.StatusBadRequest)
			return
		}
		id, _ := strconv.Atoi(r.FormValue("task")) // no task is 0
		if r.FormValue("task") != "" && t.byID[id] == nil {
			http.Error(w, "The trace has no such task.", http.StatusNotFound)
			return
		}
		page, err := draw(t.around(number, t.byID[id]))
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page)
	})
	return mux
}
