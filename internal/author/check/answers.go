package check

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/step"
)

// A reader gets a verdict within ten seconds. The wall clock would measure the
// machine's load, so this is CPU time, minus what a hang may add.
const verdictLimit = 10*time.Second - harness.DefaultHangLimit

// Answers checks that each wrong answer fails with its message, and each right one passes.
// It also plays each through the chapter's scene.
func (t *Tool) Answers(ctx context.Context, args []string) error {
	return t.eachChapter(ctx, args, func(c *chapter) error {
		answers, err := c.answers()
		if err != nil {
			return err
		}
		good := map[bool]int{}
		for _, v := range c.variants {
			limits := map[step.ID]string{}
			stage, err := v.stage()
			if err == nil {
				err = stage.rehearse()
			}
			if err != nil {
				return err
			}
			for _, a := range answers {
				if a.variant != v || !c.has(a.id) {
					continue
				}
				if _, known := limits[a.id]; a.wrong && !known {
					if limits[a.id], err = v.limitFor(a.id); err != nil {
						return fmt.Errorf("step %s: %w", v.label(a.id), err)
					}
				}
				if err := a.check(limits[a.id], stage); ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil {
					c.fault("%s: %s %s: %v", a.place, v.label(a.id), a.name, err)
				} else {
					good[a.wrong]++
				}
			}
			stage.summarise()
		}
		c.say("%s: %d wrong answers fail with their message, %d right ones pass, %d faults", c.dir, good[true], good[false], c.faults)
		return nil
	})
}

// limitFor also shows that the step's tests do not fail every answer.
func (v *variant) limitFor(id step.ID) (string, error) {
	solved, err := v.compile("solved", v.solved)
	if err != nil {
		return "", err
	}
	return solved.hangLimit([]step.Step{{ID: id}})
}

func (a answer) check(hangLimit string, stage *stage) error {
	v := a.variant
	files, err := a.graftOnto(v.solved)
	if err != nil {
		return err
	}
	tests, err := v.compile("answer", stage.addTo(files))
	if err != nil {
		return err
	}
	return errors.Join(a.test(tests, hangLimit), stage.judge(a, tests))
}

func (a answer) test(tests binary, hangLimit string) error {
	v := a.variant
	if !a.wrong {
		steps := v.steps
		if v.wine != "" { // each test is a process, which is slow to start there
			steps = []step.Step{{ID: a.id}}
		}
		result, err := tests.test(steps, nil)
		if err == nil && !result.passed {
			err = errors.New("this right answer fails:" + quoted(result.output))
		}
		return err
	}
	result, err := tests.test([]step.Step{{ID: a.id}}, []string{hangLimit})
	switch {
	case err != nil:
		return err
	case result.passed:
		return errors.New("this wrong answer passes its step's tests")
	case !strings.Contains(oneLine(result.output), oneLine(a.message)):
		return fmt.Errorf("the failure does not say %q:%s", a.message, quoted(result.output))
	case result.cpu > verdictLimit:
		return fmt.Errorf("it took %s of CPU time to fail; the most is %s", result.cpu.Round(time.Second/10), verdictLimit)
	case v.verbose:
		v.say("%s %s:%s", v.label(a.id), a.name, quoted(strings.TrimSuffix(result.output, "FAIL\n")))
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
