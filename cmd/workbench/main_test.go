package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"workbench": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = t
			env.Setenv("HOME", env.WorkDir+"/home")
			env.Setenv("WORKBENCH_LISTEN", "127.0.0.1:0")
			env.Setenv("WORKBENCH_NO_BROWSER", "true")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": await, "exits": exits, "fetch": fetch, "hangup": hangUp, "ready": ready,
			"kafka": startKafka, "certify": certify, "handshake": handshake, "socket": socket,
		},
	})
}

// exits CODE ARGS… runs the workbench, and wants that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("workbench", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d", code)
	}
}

// await FILE REGEXP waits until a process in the background has written a
// match, and sets $MATCH to its last group.
func await(ts *testscript.TestScript, _ bool, args []string) {
	groups := awaitMatch(ts, args[0], args[1])
	ts.Setenv("MATCH", groups[len(groups)-1])
}

func awaitMatch(ts *testscript.TestScript, file, pattern string) []string {
	wanted, text := regexp.MustCompile(pattern), []byte(nil)
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		text, _ = os.ReadFile(ts.MkAbs(file))
		if match := wanted.FindStringSubmatch(string(text)); match != nil {
			return match
		}
	}
	ts.Fatalf("%s has only %q", file, text)
	return nil
}

// ready FILE waits for a workbench's line in FILE, and sets $ADDRESS and $TOKEN from it.
func ready(ts *testscript.TestScript, _ bool, args []string) {
	link, err := url.Parse(awaitMatch(ts, args[0], `^KSQL Workbench is ready at (http://\S+)\n$`)[1])
	ts.Check(err)
	ts.Setenv("ADDRESS", link.Host)
	ts.Setenv("TOKEN", link.Query().Get("token"))
}

// fetch [-h2c] PATH [NAME:VALUE…] prints the running workbench's reply to a GET.
func fetch(ts *testscript.TestScript, _ bool, args []string) {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	defer transport.CloseIdleConnections()
	if args[0] == "-h2c" {
		transport.Protocols.SetUnencryptedHTTP2(true)
		args = args[1:]
	} else {
		transport.Protocols.SetHTTP1(true)
	}
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, "http://"+ts.Getenv("ADDRESS")+args[0], nil)
	ts.Check(err)
	for _, header := range args[1:] {
		name, value, _ := strings.Cut(header, ":")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := transport.RoundTrip(request)
	ts.Check(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	ts.Check(err)
	fmt.Fprintf(ts.Stdout(), "%s %s\n%v\n%s", response.Proto, response.Status, response.Header, body)
}

// hangup starts a server that closes every connection, and sets $DEAD to its address.
func hangUp(ts *testscript.TestScript, _ bool, _ []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { listener.Close() })
	ts.Setenv("DEAD", listener.Addr().String())
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
}
