package ksql_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

const create = "CREATE STREAM a AS SELECT * FROM s;"

// queueing queues a CREATE, which another node has not heard of at first and which ends in outcome after 8 seconds.
func queueing(outcome string) func(request) http.Handler {
	start := time.Now()
	return func(r request) http.Handler {
		switch elapsed := time.Since(start); {
		case r.KSQL == create:
			return ok(command("QUEUED", 3))
		case r.Path != "/status/stream/%60S%60/create":
			return ok("[]")
		case elapsed < time.Second:
			return refused(ksql.CodeNotFound, "Command not found")
		case elapsed < 8*time.Second:
			return ok(`{"status":"EXECUTING","message":"Executing"}`)
		default:
			return ok(`{"status":"` + outcome + `","message":"The end","queryId":"CSAS_A_1"}`)
		}
	}
}

func TestAQueuedCommandHoldsTheNextStatement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := fake(t, queueing("SUCCESS"))
		session, start := client.NewSession(), time.Now()
		var shown []string
		session.OnWait(func(status ksql.CommandStatus) {
			shown = append(shown, status.Status)
			equal(t, "sent while waiting", server.statements(), []string{create})
		})
		entities, err := session.Execute(t.Context(), create+"SHOW STREAMS;")
		check(t, err)
		equal(t, "status", entities[0].(*ksql.Command).Status, ksql.CommandStatus{Status: "SUCCESS", Message: "The end", QueryID: "CSAS_A_1"})
		equal(t, "shown", shown, []string{"QUEUED", "EXECUTING"})
		equal(t, "waited", time.Since(start), 8*time.Second)
		equal(t, "sent", server.statements(), []string{create, "SHOW STREAMS;"})
	})
}

func TestACommandThatFailsInTheQueueIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := fake(t, queueing("ERROR"))
		_, err := client.Execute(t.Context(), create)
		equal(t, "message", asRefusal(t, err).Message, "The end")
	})
}

func TestACommandThatNeverFinishesTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &fakeServer{answer: queueing("QUEUED")}
		_, err := connect(t, server, ksql.WithWaitLimit(20*time.Second)).Execute(t.Context(), create)
		wantError(t, err, ksql.ErrTimeout, "may still carry it out")
		equal(t, "sent", server.statements(), []string{create})
	})
}

func TestAWriteWhoseReplyIsLostIsNotResent(t *testing.T) {
	client, server := fake(t, func(r request) http.Handler {
		if r.KSQL == create {
			return recording.Reply{End: recording.Reset}
		}
		return ok("[]")
	})
	// The first statement leaves a connection to reuse, which is when net/http retries.
	_, err := client.Execute(t.Context(), "SHOW STREAMS;"+create)
	wantError(t, err, ksql.ErrUnreachable, "check whether it took effect")
	equal(t, "sent", server.statements(), []string{"SHOW STREAMS;", create})
}

func TestASequenceNumberThatIsNeverReachedIsForgotten(t *testing.T) {
	client, _ := fake(t, func(r request) http.Handler {
		if r.SequenceNumber != nil {
			return refused(ksql.CodeCommandWaitTimeout, "Timed out")
		}
		return agreeable(r)
	})
	_, err := client.Execute(t.Context(), create)
	check(t, err)
	_, err = client.Execute(t.Context(), "SHOW STREAMS;")
	equal(t, "code", asRefusal(t, err).Code, ksql.CodeCommandWaitTimeout)
	_, err = client.Execute(t.Context(), "SHOW STREAMS;")
	check(t, err)
}
