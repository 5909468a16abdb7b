package check

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/edo/edo/internal/author/claims"
	"github.com/edo/edo/internal/author/mutant"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/replay"
)

// The files that say what each sentence of a scene means for its board.
const (
	ownClaims    = "testdata/claims.txt"
	sharedClaims = "internal/kit/scene/testdata/claims.txt"
)

// sceneHangLimit is many times what a whole scene needs.
const sceneHangLimit = harness.HangLimitEnv + "=400ms"

// A stage plays answers through a chapter's scene. It is nil where there is no scene, and under Wine.
type stage struct {
	*variant
	demo            map[string][]byte
	rules           []claims.Rule
	right           []*replay.Replay // the runs of the solution, and of the right answers so far
	played, flagged int
}

// stage joins the demo to the chapter's tests, as their external test package.
// An answer then costs one link, and not two.
func (v *variant) stage() (*stage, error) {
	if v.solved.MapFS[v.dir+"/demo/replay.go"] == nil || v.wine != "" {
		return nil, nil
	}
	s := &stage{variant: v, demo: map[string][]byte{}}
	for _, name := range []string{v.dir + "/" + ownClaims, sharedClaims} {
		text, err := v.solved.ReadFile(name)
		if err != nil {
			return nil, err
		}
		rules, err := claims.Parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s.rules = append(s.rules, rules...)
	}

	clause := packageClause.FindString(string(v.solved.text(v.steps[0].Funcs[0].File))) + "_test"
	for _, name := range slices.DeleteFunc(v.solved.built(v.dir+"/demo", v.tags), isTest) {
		source := bytes.Replace(v.solved.text(name), []byte("package main"), []byte(clause), 1)
		s.demo[v.dir+"/demo_"+path.Base(name)+"_test.go"] = append([]byte("//line demo/"+path.Base(name)+":1\n"), source...)
	}
	s.demo[v.dir+"/demo_test.go"] = []byte(clause + `; import "os"; func init() { if os.Args[len(os.Args)-1] == "replay" { main() } }`)
	return s, nil
}

// rehearse plays the solution, which is the first right answer.
func (s *stage) rehearse() error {
	if s == nil {
		return nil
	}
	solved, err := s.compile("answer", s.addTo(s.solved))
	if err != nil {
		return err
	}
	return s.judge(answer{}, solved)
}

func (s *stage) addTo(files tree) tree {
	if s == nil {
		return files
	}
	return files.with(s.demo)
}

// play returns a run whose every sentence agrees with its board.
func (s *stage) play(b binary, env ...string) (*replay.Replay, error) {
	file := filepath.Join(s.scratch, "replay.json")
	defer os.Remove(file)
	result, err := run(s.ctx, filepath.Join(s.module(), s.dir), append(env, replay.FileEnv+"="+file, sceneHangLimit), b.path, "replay")
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.New("the scene gives no replay:" + quoted(result.output))
	}
	played, err := replay.Parse(text)
	if err != nil {
		return nil, err
	}
	return played, claims.Check(s.rules, played)
}

// judge checks that the scene blames no right answer, and that it blames a wrong one
// as soon as its run does what no right one does. So a step's right answers come first.
func (s *stage) judge(a answer, b binary) error {
	if s == nil {
		return nil
	}
	played, err := s.play(b)
	if err != nil {
		return fmt.Errorf("in the scene, %w", err)
	}
	s.count(s.label(a.id)+" "+a.name, played)
	for i, e := range played.Events {
		switch {
		case e.Fault != "" && !a.wrong:
			return fmt.Errorf("the scene blames right code, at event %d: %s %s", i+1, e.Text, e.Fault)
		case e.Fault != "":
			return nil
		case a.wrong && !slices.ContainsFunc(s.right, func(r *replay.Replay) bool { return i < len(r.Events) && reflect.DeepEqual(e, r.Events[i]) }):
			return fmt.Errorf("the scene flags nothing at event %d, which no right answer gives: %s", i+1, e.Text)
		}
	}
	if !a.wrong {
		s.right = append(s.right, played)
	}
	return nil
}

// playMutants holds the scene's sentences against faults that nobody thought of.
func (s *stage) playMutants(b binary, trials []*trial) {
	if s == nil {
		return
	}
	for _, t := range trials {
		played, err := s.play(b, mutant.Env+"="+t.key())
		if err != nil {
			s.fault("%s: in the scene, %v", t.key(), err)
		} else {
			s.count(t.key(), played)
		}
	}
	s.summarise()
}

func (s *stage) count(name string, played *replay.Replay) {
	s.played++
	if i := played.FirstFault(); i >= 0 {
		if s.flagged++; s.verbose {
			e := played.Events[i]
			s.say("%s, event %d:%s", name, i+1, quoted(e.Text+"\n"+e.Fault+"\n"+e.Detail))
		}
	}
}

func (s *stage) summarise() {
	if s != nil && s.played > 0 {
		s.say("%s: in %d runs of the scene every sentence agrees with its board, and %d are flagged", s.dir, s.played, s.flagged)
	}
}
