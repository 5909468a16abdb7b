package vet

import (
	"go/ast"
	"slices"
	"strings"
)

const (
	awaitSleep = "await timer.Sleep"
	useFile    = "use package file, or final.SpawnBlocking"
	useSocket  = "use package socket, or final.SpawnBlocking"
	useStream  = "use package stream over a file.File or a socket.Conn, or final.SpawnBlocking"
	useStdin   = "read file.New(os.Stdin), through a stream.BufferedReader for lines"
	usePool    = "move it into final.SpawnBlocking"

	connMethods = "Read Write ReadFrom WriteTo ReadFromUDP WriteToUDP ReadFromUDPAddrPort WriteToUDPAddrPort ReadMsgUDP WriteMsgUDP ReadMsgUnix WriteMsgUnix"
	lookups     = "LookupAddr LookupCNAME LookupHost LookupIP LookupIPAddr LookupNetIP LookupMX LookupNS LookupSRV LookupTXT"
	queries     = "Begin BeginTx Commit Rollback Exec ExecContext Ping PingContext Prepare PrepareContext Query QueryContext QueryRow QueryRowContext"
)

// remedies has the calls that block whatever they are given. They are listed and not
// inferred, since by inference even fmt.Println and log.Print would block.
var remedies = table([][3]string{
	{"time", "Sleep", awaitSleep},
	{"sync.WaitGroup", "Wait", "await the tasks of a final.JoinSet, or wait in final.SpawnBlocking"},
	{"sync.Cond", "Wait", "await a lock.Notify"},
	{"os", "Open OpenFile Create CreateTemp ReadFile WriteFile", useFile},
	{"os", "Chmod Chown CopyFS Link Lstat Mkdir MkdirAll MkdirTemp ReadDir Readlink Remove RemoveAll Rename Stat Symlink Truncate", usePool},
	{"os.File", "Read ReadAt ReadDir ReadFrom Readdir Readdirnames Sync Truncate Write WriteAt WriteString WriteTo", useFile},
	{"io/ioutil", "ReadDir ReadFile WriteFile", useFile},
	{"path/filepath", "Glob Walk WalkDir", usePool},
	{"os/exec.Cmd", "Run", "await process.Run"},
	{"os/exec.Cmd", "Output", "await process.Output"},
	{"os/exec.Cmd", "CombinedOutput", "give the Cmd one buffer as Stdout and Stderr, and await process.Run"},
	{"os.Process os/exec.Cmd", "Wait", "start it with process.Start, and await the child's Wait"},
	{"fmt", "Scan Scanf Scanln", useStdin},
	{"net net.Dialer", "Dial DialContext DialTCP DialTimeout DialUnix", "await socket.Dial"},
	{"net net.Resolver", lookups, "await socket.Resolve, or use final.SpawnBlocking"},
	{"net.Conn net.conn net.PacketConn net.TCPConn net.UDPConn net.UnixConn", connMethods, useSocket},
	{"net.Listener net.TCPListener net.UnixListener", "Accept AcceptTCP AcceptUnix", useSocket},
	{"crypto/tls crypto/tls.Conn crypto/tls.Dialer", "Dial DialContext DialWithDialer Handshake HandshakeContext Read Write", "use package tlsstream over a socket.Conn, or final.SpawnBlocking"},
	{"net/http net/http.Client", "Do Get Head Post PostForm", usePool},
	{"net/http net/http.Server", "ListenAndServe ListenAndServeTLS Serve ServeTLS Shutdown", "run it in a goroutine"},
	{"database/sql.DB database/sql.Conn database/sql.Tx database/sql.Stmt", queries, usePool},
	{finalPath, "BlockOn", "use future.Await, since in a task this only returns ErrNested"},
	{bridgePath, "Wait", "use future.Await, since in a task this only returns ErrNested"},
})

// transfers has the calls that block if their receiver or an argument is a file or a
// connection.
var transfers = table([][3]string{
	{"io io/ioutil", "Copy CopyBuffer CopyN ReadAll ReadAtLeast ReadFull WriteString", useStream},
	{"io.Reader io.Writer", "Read Write", useStream},
	{"fmt", "Fprint Fprintf Fprintln Fscan Fscanf Fscanln", usePool},
	{"bufio.Reader bufio.Scanner bufio.Writer", "Flush Peek Read ReadByte ReadBytes ReadLine ReadRune ReadSlice ReadString Scan", useStream},
	{"encoding/json.Decoder encoding/json.Encoder", "Decode Encode", usePool},
})

// table expands rows of packages or types, their functions, and a remedy.
func table(rows [][3]string) map[string]string {
	byName := map[string]string{}
	for _, row := range rows {
		for owner := range strings.FieldsSeq(row[0]) {
			for name := range strings.FieldsSeq(row[1]) {
				byName[owner+"."+name] = row[2]
			}
		}
	}
	return byName
}

// blockingCall returns the remedy for a call that is known to block, or "".
func (p *pass) blockingCall(call *ast.CallExpr) string {
	fn := p.named(call.Fun)
	name := funcName(fn)
	if remedies[name] == "" && transfers[name] == "" {
		return ""
	}
	operands := call.Args
	if selector, ok := p.value(call.Fun).(*ast.SelectorExpr); ok && fn.Signature().Recv() != nil {
		if p.isOutput(selector.X) || p.isOwnTransport(selector.X) {
			return ""
		}
		operands = []ast.Expr{selector.X}
	} else if strings.HasPrefix(name, "fmt.F") {
		operands = operands[:1]
	}
	remedy := remedies[name]
	if transfers[name] != "" && slices.ContainsFunc(operands, p.isDevice) {
		remedy = transfers[name]
	}
	if remedy != "" && slices.ContainsFunc(operands, func(e ast.Expr) bool { return p.isStandard(p.unwrapped(e), "Stdin") }) {
		return useStdin
	}
	return remedy
}

// isOutput reports whether e may be standard output or error. Printing can block, but
// a finding for each message would hide the other findings.
func (p *pass) isOutput(e ast.Expr) bool { return p.isStandard(e, "Stdout", "Stderr") }

func (p *pass) isStandard(e ast.Expr, names ...string) bool {
	return slices.ContainsFunc(p.sources(e), func(source ast.Expr) bool {
		v := p.variable(source)
		return v != nil && v.Pkg().Path() == "os" && slices.Contains(names, v.Name())
	})
}

// isOwnTransport reports whether e may be a TLS connection over one of this package's
// types, which need not block.
func (p *pass) isOwnTransport(e ast.Expr) bool {
	return slices.ContainsFunc(p.sources(e), func(source ast.Expr) bool {
		call, ok := p.calls(source, "crypto/tls.Client", "crypto/tls.Server")
		return ok && strings.HasPrefix(typeName(p.info.TypeOf(call.Args[0])), p.Pkg.Path()+".")
	})
}

// unwrapped returns what is under e, if e is a buffer or a codec that was made here.
func (p *pass) unwrapped(e ast.Expr) ast.Expr {
	for seen := map[ast.Expr]bool{}; !seen[e]; {
		seen[e] = true
		if call, ok := p.calls(p.value(e), "bufio.NewReader", "bufio.NewReaderSize", "bufio.NewScanner", "bufio.NewWriter",
			"encoding/json.NewDecoder", "encoding/json.NewEncoder", "io.LimitReader"); ok {
			e = call.Args[0]
		}
	}
	return e
}

// isDevice reports whether e is a file, a connection or a response's body, or wraps one.
func (p *pass) isDevice(e ast.Expr) bool {
	e = p.unwrapped(e)
	if body, ok := p.value(e).(*ast.SelectorExpr); ok && body.Sel.Name == "Body" {
		return typeName(p.info.TypeOf(body.X)) == "net/http.Response"
	}
	devices := []string{"os.File", "net.Conn", "net.TCPConn", "net.UDPConn", "net.UnixConn", "crypto/tls.Conn"}
	return slices.Contains(devices, typeName(p.info.TypeOf(e))) && !p.isOutput(e)
}
