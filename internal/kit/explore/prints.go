package explore

import (
	"crypto/rand"
	"io"
	"log"
	"os"
)

// A capture takes what explored code prints with fmt and log. The code runs once
// for each schedule, so its prints mean something only inside one story.
type capture struct {
	writer, reader *os.File
	stdout, stderr *os.File
	log            io.Writer
}

func startCapture() (*capture, error) {
	// On Windows, an open file can be removed only if it was opened through a Root.
	dir, err := os.OpenRoot(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	name := "edo-prints" + rand.Text()
	writer, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	reader, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	_ = dir.Remove(name) // at once, because a hang ends the process without a clean-up
	c := &capture{writer, reader, os.Stdout, os.Stderr, log.Writer()}
	os.Stdout, os.Stderr = writer, writer
	log.SetOutput(writer)
	return c, nil
}

func (c *capture) stop() {
	os.Stdout, os.Stderr = c.stdout, c.stderr
	log.SetOutput(c.log)
	c.writer.Close()
	c.reader.Close()
}

// skip forgets what has been printed, and reports whether there ever was anything.
func (c *capture) skip() bool {
	size, _ := c.reader.Seek(0, io.SeekEnd)
	return size > 0
}

// take returns what has been printed since the last take or skip.
func (c *capture) take() string {
	text, _ := io.ReadAll(c.reader) // a print that cannot be read is left out of the story
	return string(text)
}
