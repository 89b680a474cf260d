package secrets

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
)

const password = `it's "hunter2" & more`

// echoing returns a client whose server quotes the password wherever Kafka Connect can, and what that server was sent.
func echoing(t *testing.T, secrets map[string]string) (*ksql.Client, *[]string) {
	t.Helper()
	type object = map[string]any
	var sent []string
	client := ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ KSQL string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		sent = append(sent, request.KSQL)
		trace := object{"state": "FAILED", "trace": "no login with " + password + " at /db?p=" + url.QueryEscape(password)}
		var reply any = []object{
			{"@type": "connector_info", "statementText": request.KSQL, "info": object{"config": object{"login": password}}, "warnings": []object{{"message": password}}},
			{"@type": "connector_description", "status": object{"connector": trace, "tasks": []object{trace}}},
			{"@type": "warning_entity", "message": "it exists with " + password},
			{"@type": "newer_kind", "config": password},
			{"@type": "kafka_topics", "topics": []object{{"name": "kafka-orders"}}},
		}
		if strings.Contains(request.KSQL, "refused") {
			w.WriteHeader(http.StatusBadRequest)
			reply = object{"error_code": 40000, "message": "invalid: " + password, "statementText": request.KSQL}
		}
		out := json.NewEncoder(w)
		out.SetEscapeHTML(false)
		_ = out.Encode(reply)
	}), ksql.WithInterceptor(Interceptor(secrets)))
	t.Cleanup(client.Close)
	return client, &sent
}

func TestOnlyAConnectorsValuesAreFilledIn(t *testing.T) {
	for statement, want := range map[string]string{
		`CREATE SINK CONNECTOR c WITH ('a'='${secret.DB}', "b" = 'u:${SECRET.db}@h');`:        `CREATE SINK CONNECTOR c WITH ('a'='it''s "hunter2" & more', "b" = 'u:it''s "hunter2" & more@h');`,
		`CREATE SINK CONNECTOR c WITH ('${secret.DB}'='${file:/p:k}' /* ='${secret.DB}' */);`: "",
		`CREATE STREAM s WITH (KAFKA_TOPIC='${secret.DB}');`:                                  "",
		`INSERT INTO s VALUES ('${secret.DB}');`:                                              "",
	} {
		client, sent := echoing(t, map[string]string{"DB": password})
		if want == "" {
			want = statement
		}
		if _, err := client.Execute(t.Context(), statement); err != nil || (*sent)[0] != want {
			t.Errorf("%v\n got %q\nwant %q", err, *sent, want)
		}
	}
}

func TestNoAnswerHoldsASecret(t *testing.T) {
	client, _ := echoing(t, map[string]string{"DB": password, "WEAK": "kafka"})
	entities, err := client.Execute(t.Context(), `CREATE SINK CONNECTOR c WITH ('login'='${secret.DB}');`)
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Execute(t.Context(), `CREATE SINK CONNECTOR refused WITH ('login'='${secret.DB}');`)
	refusal, _ := errors.AsType[*ksql.Error](err)
	unknown, _ := ksql.Find[*ksql.UnknownEntity](entities)
	text, _ := json.Marshal([]any{entities, refusal, unknown.JSON})
	if answer := string(text); strings.Contains(answer, "hunter2") || !strings.Contains(answer, "invalid: [hidden]") || !strings.Contains(answer, "kafka-orders") {
		t.Error(answer)
	}
}

func TestAnUnknownSecretStopsAStatementAndAPlansTrial(t *testing.T) {
	client, sent := echoing(t, map[string]string{"DB": password})
	const create = `CREATE SINK CONNECTOR c WITH ('a'='${secret.NONE}', 'b'='${secret.DB}');`
	_, err := client.Execute(t.Context(), create)
	for _, err := range []error{err, client.NewSession().Check(t.Context(), "DROP CONNECTOR c;", create)} {
		if refusal, ok := errors.AsType[*ksql.Error](err); !ok || !strings.Contains(refusal.Message, `"NONE"`) || refusal.Hint != "it has DB" {
			t.Errorf("got %#v", err)
		}
	}
	if len(*sent) > 0 {
		t.Errorf("the server got %q", *sent)
	}
}
