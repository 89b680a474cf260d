package restapi

import (
	"net/http"
	"regexp"
	"slices"
	"sync"

	"ksqlworkbench/ksql"
)

const commandsKept = 1000

var commandID = regexp.MustCompile(`(?is)^(stream|table|type|terminate|pause|resume)/.+/(create|alter|drop|execute)$`)

// A commandLog remembers the latest commands, for /status.
type commandLog struct {
	mu       sync.Mutex
	commands []loggedCommand // oldest first
}

type loggedCommand struct {
	id     string
	status ksql.CommandStatus
}

func (l *commandLog) add(id string, status ksql.CommandStatus) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.commands = append(l.commands, loggedCommand{id, status})
	l.commands = l.commands[max(0, len(l.commands)-commandsKept):]
}

func (l *commandLog) statuses(*http.Request) (any, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	statuses := map[string]string{}
	for _, command := range l.commands {
		statuses[command.id] = command.status.Status
	}
	return map[string]any{"commandStatuses": statuses}, nil
}

func (l *commandLog) status(r *http.Request) (any, error) {
	id := r.PathValue("id")
	if !commandID.MatchString(id) {
		return nil, badRequest("%.200q is not a command's id, such as stream/`ORDERS`/create", id)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, command := range slices.Backward(l.commands) {
		if command.id == id {
			return command.status, nil
		}
	}
	return nil, &refusal{code: ksql.CodeNotFound, message: "no recent command has this id; /status lists them"}
}
