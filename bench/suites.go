package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/edo/edo/bench/internal/job"
)

// A suite is the rows of one table.
type suite struct {
	name   string
	sides  []side
	rows   []row
	dirs   map[side]string // the source of each side that has a program of its own for this suite
	client string          // a program that it cannot run without
}

// A row is one job, which each side runs. It gives a line of the table for each metric.
type row struct {
	name    string
	job     job.Job
	run     func(context.Context, program, job.Job) (job.Result, error)
	metrics []metric
	without []side // the sides that cannot run this job
}

// A metric picks one figure from a job.Result. Lower is better.
type metric struct{ key, label, unit string }

var runtimes = []side{compiled, coroutines, goroutines, tokio}

func suites() []suite {
	return []suite{
		{name: "core", sides: runtimes, rows: coreRows()},
		{name: "network", sides: append(runtimes[:4:4], gnet, epoll), rows: networkRows()},
		{
			name: "kv", sides: []side{coroutines, goroutines, redis}, rows: kvRows(),
			dirs: map[side]string{coroutines: "../examples/kv", goroutines: "internal/kv"}, client: "redis-benchmark",
		},
		{name: "fairness", sides: runtimes, rows: fairnessRows()},
		{name: "growth", sides: []side{compiled, goroutines, tokio}, rows: growthRows()},
	}
}

func newRow(name, workload string, workers, tasks, times int, metrics ...metric) row {
	return row{name: name, job: job.Job{Workload: workload, Workers: workers, Tasks: tasks, Times: times}, run: runJob, metrics: metrics}
}

var nanoseconds = metric{key: "ns", unit: "ns"}

func coreRows() []row {
	cpu := metric{key: "cpu", unit: "ns of CPU"} // the wall clock would count the wait for the deadline
	return []row{
		newRow("spawn", "spawn", 2, 1000, 1000, nanoseconds),
		newRow("yield", "yield", 2, 200, 10_000, nanoseconds),
		newRow("pingpong", "pingpong", 2, 1, 1_000_000, nanoseconds),
		newRow("fanin", "fanin", 2, 4, 500_000, nanoseconds),
		newRow("mutex", "mutex", 2, 100, 5000, nanoseconds),
		newRow("timeout", "timeout", 2, 1000, 1000, nanoseconds),
		newRow("finished", "finished", 2, 1000, 500, cpu),
		newRow("expired", "expired", 2, 1000, 200, cpu),
		newRow("select", "select", 2, 2, 500_000, nanoseconds),
		newRow("broadcast", "broadcast", 2, 100, 32_000, nanoseconds),
		newRow("sleepers", "sleepers", 2, 1_000_000, 1, metric{key: "bytes", unit: "bytes"}),
	}
}

func networkRows() []row {
	cpu, p99, calls := metric{"cpu", "CPU", "ns"}, metric{"p99", "p99", "µs"}, metric{"syscalls", "system calls", "a request"}
	rows := []row{
		newRow("echo 100", "echo", 2, 100, 900, cpu, p99, calls),
		newRow("echo 9000", "echo", 2, 9000, 10, cpu, p99, calls),
		newRow("one worker", "echo", 1, 100, 900, cpu, p99),
	}
	for i := range rows {
		rows[i].run = measureEcho
	}
	return rows
}

func kvRows() []row {
	send := func(name, command string, times, pipeline int) row {
		r := newRow(name, command, 2, 50, times, metric{"ns", "time", "ns"}, metric{"cpu", "CPU", "ns"})
		r.run = func(ctx context.Context, p program, j job.Job) (job.Result, error) {
			return measureKV(ctx, p, j, pipeline)
		}
		return r
	}
	return []row{
		send("kv SET", "SET", 2000, 1),
		send("kv GET", "GET", 2000, 1),
		send("kv SET by 16", "SET", 16_000, 16),
		send("kv GET by 16", "GET", 16_000, 16),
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
	rows = append(rows, longYieldRow())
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

// longYieldRow yields so often that spawning hardly counts. Each run has a thousand tasks
// just before its million, so that both find the machine in the same state.
func longYieldRow() row {
	r := newRow("long yield", "yield", 2, 1_000_000, 200, metric{"few", "1000 tasks", "ns"}, metric{"ns", "1000000 tasks", "ns"})
	r.without = []side{goroutines} // a run would take minutes
	r.run = func(ctx context.Context, p program, j job.Job) (job.Result, error) {
		few, err1 := runJob(ctx, p, job.Job{Workload: j.Workload, Workers: j.Workers, Tasks: 1000, Times: j.Tasks * j.Times / 5000})
		many, err2 := runJob(ctx, p, j)
		return job.Result{"done": many["done"], "ns": many["ns"], "few": few["ns"]}, errors.Join(err1, err2)
	}
	return r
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
