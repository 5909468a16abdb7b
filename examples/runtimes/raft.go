package main

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

// This is only the traffic of Raft: one leader, one follower, and no elections.

const heartbeatPeriod = 5 * time.Millisecond

// startLeader starts the service that commits entries. Those that arrive together
// go in one batch, to the leader's log and the follower's at the same time.
func (db *database) startLeader() service {
	ownLog, followerLog := db.startLog("leader.log"), db.startLog("follower.log")
	follower := db.remote(raftNet, db.serve(consensus, "follower", func(co *future.Co, entries string) (string, error) {
		return future.Try(co, followerLog.call(co, entries))
	}))
	leader, proposals := newService()
	db.start(consensus, "leader", func(co *future.Co) error {
		for {
			proposal, err := future.Try(co, proposals.Recv())
			if err != nil {
				return err
			}
			var batch []request
			var entries []string
			for ; err == nil; proposal, err = proposals.TryRecv(co) {
				batch, entries = append(batch, proposal), append(entries, proposal.text)
			}
			line := strings.Join(entries, ";")
			if _, err := future.Try(co, future.TryJoin(ownLog.call(co, line), follower.call(co, line))); err != nil {
				return err
			}
			for _, proposal := range batch {
				_ = proposal.reply.Send(co, "committed") // fails only if the caller has been dropped
			}
		}
	})
	return leader
}

// startLog starts a service that appends lines to a file. It never syncs, because
// then we would measure only the disk.
func (db *database) startLog(name string) service {
	log, requests := newService()
	db.start(logging, name, func(co *future.Co) error {
		f, err := future.Try(co, file.Create(filepath.Join(db.dir, name)))
		if err != nil {
			return err
		}
		defer f.Drop()
		return answer(co, requests, func(line string) (string, error) {
			_, err := future.Try(co, f.Write([]byte(line+"\n")))
			return "written", err
		})
	})
	return log
}

// startHeartbeat times each beat from when it was due until the follower's answer.
// Beats that become due during a stall are all answered by the next one to be sent,
// and all count, so a long stall does not look like one slow beat.
func (db *database) startHeartbeat(delays *samples) {
	follower := db.remote(raftNet, db.serve(consensus, "follower's pulse", func(*future.Co, string) (string, error) {
		return "alive", nil
	}))
	db.start(consensus, "heartbeat", func(co *future.Co) error {
		for due := time.Now(); ; {
			future.Await(co, timer.SleepUntil(due))
			sent := time.Now()
			if _, err := future.Try(co, follower.call(co, "heartbeat")); err != nil {
				return err
			}
			for ; !due.After(sent); due = due.Add(heartbeatPeriod) {
				delays.add(time.Since(due))
			}
		}
	})
}
