package network

import (
	"crypto/tls"
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"

	"github.com/edo/edo/final/future"
)

func clients(_ *future.Co, db *sql.DB, conn *tls.Conn, r io.Reader) {
	response, _ := http.Get("")               // want "http.Get blocks"
	http.DefaultClient.Do(nil)                // want "Do blocks"
	io.ReadAll(response.Body)                 // want "io.ReadAll blocks"
	json.NewDecoder(response.Body).Decode(db) // want "Decode blocks"
	db.QueryRow("")                           // want "db.QueryRow blocks"
	conn.Handshake()                          // want "conn.Handshake blocks"
	exec.Command("").Run()                    // want "Run blocks"

	http.NewRequest("GET", "", nil)
	response.Header.Get("")
	json.NewDecoder(r).Decode(db)
}
