package network

import (
	"crypto/tls"
	"database/sql"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os/exec"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/process"
)

type inMemory struct{ net.Conn }

func clients(_ *future.Co, db *sql.DB, conn *tls.Conn, r io.Reader) {
	response, _ := http.Get("")               // want "http.Get blocks"
	http.DefaultClient.Do(nil)                // want "Do blocks"
	io.ReadAll(response.Body)                 // want "io.ReadAll blocks"
	json.NewDecoder(response.Body).Decode(db) // want "Decode blocks"
	db.QueryRow("")                           // want "db.QueryRow blocks"
	conn.Handshake()                          // want "conn.Handshake blocks.*package tlsstream"
	exec.Command("").Run()                    // want "Run blocks.*await process.Run"
	exec.Command("").Output()                 // want "Output blocks.*await process.Output"
	exec.Command("").Wait()                   // want "Wait blocks.*process.Start"
	tls.Client(conn, nil).Read(nil)           // want "Read blocks"

	tls.Client(&inMemory{}, nil).Read(nil)
	http.NewRequest("GET", "", nil)
	response.Header.Get("")
	json.NewDecoder(r).Decode(db)
}

func killed(co *future.Co, child *process.Child) {
	future.Await(co, child.Wait()) // want "the error from child.Wait is never read"
	if child.Kill() == nil {
		future.Await(co, child.Wait())
	}
}
