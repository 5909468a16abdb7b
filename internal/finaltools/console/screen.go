package console

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/edo/edo/internal/terminal"
)

func (m model) View() tea.View {
	body, keys := m.listScreen(), "↑↓ move  enter open  ←→ sort  r reverse  w workers  d dump  space pause  q quit"
	if m.query.Dump {
		body, keys = m.dumpScreen(), "↑↓ scroll  esc back  space pause  q quit"
	} else if m.query.Focus != 0 || m.allWorkers {
		body, keys = m.otherScreen(), "esc back  space pause  q quit"
	}
	lines := append([]string{m.title()}, body...)
	lines = append(lines, make([]string, max(m.height-len(lines), 0))...)
	lines = append(lines[:max(m.height-1, 0)], m.in(terminal.Dim, keys))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

func (m model) in(style terminal.Style, text string) string { return string(m.out.In(style, text)) }

func (m model) allIn(style terminal.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = m.in(style, line)
	}
	return lines
}

func (m model) title() string {
	title := m.in(terminal.Bold, "edo console")
	switch {
	case m.err != nil:
		return title + "  " + m.in(terminal.Red, "disconnected: "+safe(m.err.Error()))
	case m.paused:
		title += "  " + m.in(terminal.Yellow, "paused")
	}
	return fmt.Sprintf("%s  pid %d  %s", title, m.report.PID, safe(m.path))
}

// listScreen gives the tasks whatever room is left by a few workers and warnings.
func (m model) listScreen() []string {
	summaries, workers := m.report.workerLines()
	workers[0] = m.in(terminal.Bold, workers[0])
	if limit := 1 + m.height/5; len(workers) > limit {
		workers = append(workers[:limit], m.in(terminal.Dim, fmt.Sprintf("and %d more: press w", len(workers)-limit)))
	}
	lines := slices.Concat(summaries[:min(len(summaries), m.height/8)], []string{""}, workers, []string{""})
	if warnings := m.report.warningLines(m.height / 8); warnings != nil {
		lines = append(append(lines, m.allIn(terminal.Yellow, warnings)...), "")
	}

	tasks := m.report.taskLines(m.query, max(m.width/5, 12))
	lines = append(lines, " "+m.in(terminal.Bold, tasks[0]))
	room := max(m.height-len(lines)-3, 1) // minus the title, the count and the keys
	first := m.row / room * room
	last := min(first+room, len(m.report.Tasks))
	for row := first; row < last; row++ {
		switch line := tasks[1+row]; {
		case row == m.row:
			lines = append(lines, m.in(terminal.Cyan, "›"+line))
		case len(m.report.Tasks[row].Warnings) > 0:
			lines = append(lines, m.in(terminal.Yellow, " "+line))
		default:
			lines = append(lines, " "+line)
		}
	}
	if last-first < m.report.AllTasks {
		lines = append(lines, m.in(terminal.Dim, fmt.Sprintf("tasks %d to %d of %d", first+1, last, m.report.AllTasks)))
	}
	return lines
}

// dumpRoom leaves out the title, a blank line, the count and the keys.
func (m model) dumpRoom() int { return max(m.height-4, 1) }

func (m model) dumpScreen() []string {
	if m.dump == nil {
		return []string{"", m.in(terminal.Dim, "waiting for the dump")}
	}
	last := min(m.dumpRow+m.dumpRoom(), len(m.dump))
	lines := append([]string{""}, m.dump[m.dumpRow:last]...)
	if last-m.dumpRow < len(m.dump) {
		lines = append(lines, m.in(terminal.Dim, fmt.Sprintf("lines %d to %d of %d", m.dumpRow+1, last, len(m.dump))))
	}
	return lines
}

func (m model) otherScreen() []string {
	if m.allWorkers {
		summaries, workers := m.report.workerLines()
		return slices.Concat(summaries, []string{"", m.in(terminal.Bold, workers[0])}, workers[1:])
	}
	t := m.detail
	lines := []string{"", m.in(terminal.Bold, fmt.Sprintf("Task %d: %s", t.ID, safe(t.Name))), ""}
	for _, warning := range t.Warnings {
		finding, remedy := t.explain(warning)
		lines = append(lines, m.in(terminal.Yellow, "warning: it "+finding), remedy, "")
	}
	return append(lines, t.detailLines()...)
}
