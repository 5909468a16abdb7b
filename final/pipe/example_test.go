package pipe_test

import (
	"fmt"
	"log"
	"os"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/pipe"
)

func Example() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	r, w, err := os.Pipe()
	if err != nil {
		log.Fatal(err)
	}
	go func() { // w could also go to a child, in exec.Cmd's ExtraFiles
		defer w.Close()
		fmt.Fprint(w, "hello")
	}()

	in, err := pipe.NewReader(rt, r)
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	buf := make([]byte, 64)
	got, err := final.BlockOn(rt, in.Read(buf))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(buf[:got.Value]), got.Err)
	// Output: hello <nil>
}
