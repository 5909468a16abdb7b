//go:build !linux

package main

import (
	"context"
	"errors"

	"github.com/edo/edo/bench/internal/job"
)

func measureEcho(context.Context, program, job.Job) (job.Result, error) {
	return nil, errors.ErrUnsupported
}

func measureKV(context.Context, program, job.Job, int) (job.Result, error) {
	return nil, errors.ErrUnsupported
}
