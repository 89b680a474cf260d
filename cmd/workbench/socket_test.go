package main

import (
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/rogpeppe/go-internal/testscript"
)

// socket PATH MESSAGE TEXT sends a message over a websocket, and waits for one that has the text. The socket stays open.
func socket(ts *testscript.TestScript, _ bool, args []string) {
	conn, response, err := websocket.DefaultDialer.Dial("ws://"+ts.Getenv("ADDRESS")+args[0], http.Header{"Authorization": {"Bearer " + ts.Getenv("TOKEN")}})
	ts.Check(err)
	defer response.Body.Close()
	ts.Defer(func() { conn.Close() })
	ts.Check(conn.SetReadDeadline(time.Now().Add(time.Minute)))
	ts.Check(conn.WriteMessage(websocket.TextMessage, []byte(args[1])))
	for message := []byte(nil); !strings.Contains(string(message), args[2]); ts.Logf("%s", message) {
		_, message, err = conn.ReadMessage()
		ts.Check(err)
	}
}
