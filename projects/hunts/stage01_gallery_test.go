package hunts_test

import (
	"io/fs"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/projects/hunts/gallery"
)

// A slowDisk takes a while over every call.
type slowDisk struct {
	files fstest.MapFS
	opens atomic.Int32
}

type slowFile struct{ fs.File }

func newSlowDisk() *slowDisk {
	d := &slowDisk{files: fstest.MapFS{}}
	for _, name := range []string{"logo.png", "cat.png", "dog.png"} {
		d.files[name] = &fstest.MapFile{Data: []byte("pixels of " + name)}
	}
	return d
}

func (d *slowDisk) Open(name string) (fs.File, error) {
	d.opens.Add(1)
	time.Sleep(300 * ms)
	file, err := d.files.Open(name)
	if err != nil {
		return nil, err
	}
	return slowFile{file}, nil
}

func (f slowFile) Read(buffer []byte) (int, error) {
	time.Sleep(40 * ms)
	return f.File.Read(buffer)
}

func (f slowFile) Close() error {
	time.Sleep(20 * ms)
	return f.File.Close()
}

// A visit is one request for a picture.
type visit struct {
	due, took time.Duration
	picture   *gallery.Picture // nil until it is served
}

func (r *rig) visit(g *gallery.Gallery, due time.Duration, name string) *visit {
	v := &visit{due: due}
	r.at(due, func(co *executor.Co) {
		picture := executor.Await(co, g.Get(name))
		if v.picture, v.took = &picture, r.now()-due; v.took > 0 {
			r.notef("%s is served, %v after the visitor asked for it", name, v.took)
		}
	})
	return v
}

func (v *visit) requireServed(t *testing.T, name string) {
	t.Helper()
	require.NotNil(t, v.picture, "%s was never served", name)
	require.NoError(t, v.picture.Err, "%s is on the disk, and must be served however slow the disk is", name)
	require.Equal(t, "pixels of "+name, string(v.picture.Value))
}

func TestHunts_01_APictureInMemoryIsServedAtOnce(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		for gap := 50 * ms; gap < 450*ms; gap += 10 * ms {
			r := newRig(t)
			g := gallery.New(r.Runtime, newSlowDisk())
			r.visit(g, 0, "logo.png")
			r.at(time.Second, func(*executor.Co) { r.notef("a visitor asks for cat.png, which is not in memory") })
			cat := r.visit(g, time.Second, "cat.png")
			logo := r.visit(g, time.Second+gap, "logo.png")
			r.runUntil(5 * time.Second)

			cat.requireServed(t, "cat.png")
			logo.requireServed(t, "logo.png")
			if logo.took > 0 {
				r.failf("logo.png was in memory, but the visitor who asked for it at %v waited %v.", logo.due, logo.took)
			}
		}
	})
}

func TestHunts_01_PicturesLoadSideBySideAndOnce(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		r, disk := newRig(t), newSlowDisk()
		g := gallery.New(r.Runtime, disk)
		cat, dog, missing := r.visit(g, 0, "cat.png"), r.visit(g, 0, "dog.png"), r.visit(g, 0, "yeti.png")
		r.visit(g, 2*time.Second, "cat.png")
		r.runUntil(5 * time.Second)

		cat.requireServed(t, "cat.png")
		dog.requireServed(t, "dog.png")
		if cat.took != dog.took {
			r.failf("cat.png and dog.png were asked for together, but one waited for the other.")
		}
		require.NotNil(t, missing.picture, "the request for a picture that does not exist was never answered")
		require.ErrorIs(t, missing.picture.Err, fs.ErrNotExist)
		require.EqualValues(t, 3, disk.opens.Load(), "three different pictures were asked for, so the disk opens three files")
	})
}
