package main

import (
	"fmt"

	"github.com/edo/edo/bench/internal/job"
)

// A suite is the rows of one table.
type suite struct {
	name  string
	sides []side
	rows  []row
}

// A row is one job, which each side runs. It gives a line of the table for each metric.
type row struct {
	name    string
	job     job.Job
	metrics []metric
	without []side // the sides that cannot run this job
}

// A metric picks one figure from a job.Result. Lower is better.
type metric struct{ key, label, unit string }

var runtimes = []side{compiled, coroutines, goroutines, tokio}

func suites() []suite {
	return []suite{
		{"core", runtimes, coreRows()},
		{"network", append(runtimes[:4:4], gnet, epoll), networkRows()},
		{"fairness", runtimes, fairnessRows()},
		{"growth", []side{compiled, goroutines, tokio}, growthRows()},
	}
}

func newRow(name, workload string, workers, tasks, times int, metrics ...metric) row {
	return row{name: name, job: job.Job{Workload: workload, Workers: workers, Tasks: tasks, Times: times}, metrics: metrics}
}

var nanoseconds = metric{key: "ns", unit: "ns"}

func coreRows() []row {
	return []row{
		newRow("spawn", "spawn", 2, 1000, 1000, nanoseconds),
		newRow("yield", "yield", 2, 200, 10_000, nanoseconds),
		newRow("pingpong", "pingpong", 2, 1, 1_000_000, nanoseconds),
		newRow("fanin", "fanin", 2, 4, 500_000, nanoseconds),
		newRow("mutex", "mutex", 2, 100, 5000, nanoseconds),
		newRow("timeout", "timeout", 2, 1000, 1000, nanoseconds),
		newRow("sleepers", "sleepers", 2, 1_000_000, 1, metric{key: "bytes", unit: "bytes"}),
	}
}

func networkRows() []row {
	cpu, p99, calls := metric{"cpu", "CPU", "ns"}, metric{"p99", "p99", "µs"}, metric{"syscalls", "system calls", "a request"}
	return []row{
		newRow("echo 100", "echo", 2, 100, 900, cpu, p99, calls),
		newRow("echo 9000", "echo", 2, 9000, 10, cpu, p99, calls),
		newRow("one worker", "echo", 1, 100, 900, cpu, p99),
	}
}

func fairnessRows() []row {
	p50, p99 := metric{"p50", "p50", "µs"}, metric{"p99", "p99", "µs"}
	on, off := newRow("budget on", "greedy", 1, 1, 300, p99), newRow("budget off", "unbudgeted", 1, 1, 300, p99)
	on.without, off.without = []side{goroutines}, []side{goroutines}
	return []row{
		on, off,
		newRow("timer lateness", "late", 2, 20, 150, p50, p99),
		newRow("idle", "idle", 2, 1000, 1, metric{"cpu", "CPU", "µs a second"}),
	}
}

func growthRows() (rows []row) {
	withTasks := func(name, workload string, operations int) {
		for _, n := range []int{1000, 1_000_000} {
			rows = append(rows, newRow(fmt.Sprintf(name, n), workload, 2, n, operations/n, nanoseconds))
		}
	}
	withTasks("spawn, %d tasks", "spawn", 2_000_000)
	withTasks("yield, %d tasks", "yield", 12_000_000)
	withTasks("timeout, %d asleep", "crowded", 1_000_000)
	onWorkers := func(workload string, tasks, times int, counts ...int) {
		for _, n := range counts {
			rows = append(rows, newRow(fmt.Sprintf("%s, workers=%d", workload, n), workload, n, tasks, times, nanoseconds))
		}
	}
	onWorkers("compute", 200, 150, 1, 2, 8, 64)
	onWorkers("spawn", 1000, 1000, 8, 64)
	onWorkers("yield", 200, 10_000, 8, 64)
	onWorkers("pingpong", 1, 1_000_000, 8, 64)
	return rows
}

// shrunk returns j with about a hundredth of the work.
func shrunk(j job.Job) job.Job {
	if j.Tasks > j.Times {
		j.Tasks = max(j.Tasks/100, 1)
	} else {
		j.Times = max(j.Times/100, 1)
	}
	return j
}
