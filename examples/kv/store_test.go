package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/timer"
)

func TestExpiryFreesKeysThatNobodyReadsAndTimersThatNobodyNeeds(t *testing.T) {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	require.NoError(t, err)
	defer rt.Close()

	s := newStore()
	s.set(rt, []byte("late"), []byte("1"), time.Nanosecond)
	time.Sleep(time.Millisecond)
	assert.Equal(t, nullReply, s.get([]byte("late")), "though its task has not run")

	s.set(rt, []byte("counter"), []byte("1"), time.Minute)
	_, err = s.increment([]byte("counter"))
	require.NoError(t, err)
	s.set(rt, []byte("kept"), []byte("1"), 24*time.Hour)
	reaper := s.entries["kept"].expiry.reaper
	s.set(rt, []byte("kept"), []byte("2"), 0)

	_, err = final.BlockOn(rt, timer.Sleep(time.Hour))
	require.NoError(t, err)
	assert.Equal(t, map[string]entry{"kept": {value: bulk([]byte("2"))}}, s.entries)
	assert.True(t, reaper.Done())
}
