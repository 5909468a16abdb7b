package console

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/edo/edo/internal/terminal"
)

const refreshPeriod = time.Second

// Watch fills the terminal with a view of the program at path, until the user
// quits or ctx ends. It keeps running when the program ends, and connects to the
// next program at that path.
func Watch(ctx context.Context, out terminal.Printer, path, sort string) error {
	m := model{out: out, path: path, query: query{Sort: sort}}
	m.fetch = func(q query) (report, error) { return fetch(ctx, path, q) }
	var err error
	if m.report, err = m.fetch(m.query); err != nil {
		return err
	}
	_, err = tea.NewProgram(m, tea.WithContext(ctx), tea.WithOutput(out.Out), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type model struct {
	out   terminal.Printer
	path  string
	fetch func(query) (report, error)

	query  query // its Focus is the task whose details are showing, if any
	report report
	detail task     // the focused task, as it was last seen
	dump   []string // as it was last seen; it is showing if query.Dump is set
	err    error    // of the latest fetch
	asked  int      // numbers the fetches: only the latest counts, and starts the next

	selected      uint64 // the task that the cursor follows; 0 keeps it at the top
	row           int
	dumpRow       int // the first that is showing
	paused        bool
	allWorkers    bool
	width, height int
}

type (
	due     struct{ after int }
	fetched struct {
		number int
		report report
		err    error
	}
)

func (m model) Init() tea.Cmd { return m.wait() }

func (m model) wait() tea.Cmd {
	return tea.Tick(refreshPeriod, func(time.Time) tea.Msg { return due{m.asked} })
}

func (m model) refresh() (model, tea.Cmd) {
	m.asked++
	return m, func() tea.Msg {
		r, err := m.fetch(m.query)
		return fetched{m.asked, r, err}
	}
}

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		return m.press(msg.String())
	case due:
		if msg.after == m.asked && !m.paused {
			return m.refresh()
		}
	case fetched:
		if msg.number == m.asked {
			if m.err = msg.err; m.err == nil {
				m.show(msg.report)
			}
			return m, m.wait()
		}
	}
	return m, nil
}

func (m *model) show(r report) {
	if r.PID != m.report.PID { // the IDs now mean other tasks
		m.query.Focus, m.selected, m.row = 0, 0, 0
	}
	m.report = r
	if r.Focus != nil {
		m.detail = *r.Focus
	} else {
		m.detail.State, m.detail.Waits, m.detail.Awaits = "ended", nil, nil
	}
	if m.query.Dump {
		var err error
		if m.dump, err = r.dumpLines(); err != nil {
			m.dump = []string{err.Error()}
		}
		m.scroll(0)
	}
	if row := slices.IndexFunc(r.Tasks, func(t task) bool { return t.ID == m.selected }); row >= 0 {
		m.row = row
	} else if m.selected != 0 {
		m.move(0)
	}
}

func (m *model) move(rows int) {
	m.row, m.selected = max(min(m.row+rows, len(m.report.Tasks)-1), 0), 0
	if m.row > 0 {
		m.selected = m.report.Tasks[m.row].ID
	}
}

func (m *model) scroll(rows int) {
	m.dumpRow = max(min(m.dumpRow+rows, len(m.dump)-m.dumpRoom()), 0)
}

func (m model) press(key string) (model, tea.Cmd) {
	all := len(m.report.Tasks) + len(m.dump)
	steps := map[string]int{
		"up": -1, "k": -1, "pgup": -m.height / 2, "home": -all,
		"down": 1, "j": 1, "pgdown": m.height / 2, "end": all,
	}
	switch listing := m.query.Focus == 0 && !m.allWorkers && !m.query.Dump; {
	case key == "q" || key == "ctrl+c":
		return m, tea.Quit
	case key == "space":
		if m.paused = !m.paused; !m.paused {
			return m.refresh()
		}
		m.asked++ // a fetch that is under way comes too late
	case key == "esc" || !listing && (key == "enter" || key == "w" || key == "d"):
		m.query.Focus, m.allWorkers, m.query.Dump = 0, false, false
	case !listing:
		m.scroll(steps[key])
	case key == "d":
		m.query.Dump, m.dump, m.dumpRow = true, nil, 0
		return m.refresh()
	case key == "w":
		m.allWorkers = true
	case key == "enter" && len(m.report.Tasks) > 0:
		m.detail = m.report.Tasks[m.row]
		m.query.Focus = m.detail.ID
		if !m.paused {
			return m.refresh()
		}
	case key == "left" || key == "right" || key == "r":
		column := slices.Index(Sorts, m.query.Sort) + map[string]int{"left": len(Sorts) - 1, "right": 1}[key]
		m.query.Sort, m.query.Reverse = Sorts[column%len(Sorts)], key == "r" && !m.query.Reverse
		m.selected, m.row = 0, 0
		return m.refresh()
	default:
		m.move(steps[key])
	}
	return m, nil
}
