package reference_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/server/reference"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func connect(t *testing.T, handler http.Handler) *ksql.Client {
	client := ksql.NewInProcess(handler)
	t.Cleanup(client.Close)
	return client
}

func embedded(t *testing.T) *ksql.Client {
	e := must(engine.Open(engine.Config{}))
	t.Cleanup(func() { _ = e.Close() })
	return connect(t, restapi.New(e))
}

func results(t *testing.T, client *ksql.Client, sql string) (values []string) {
	t.Helper()
	session := client.NewSession()
	session.Set("auto.offset.reset", "earliest")
	rows, err := session.Query(t.Context(), sql)
	if err != nil {
		t.Fatalf("%s\n%v", sql, err)
	}
	defer rows.Close()
	for rows.Next() {
		values = append(values, must(rows.Row().Values())[0].String())
	}
	return values
}

func TestEveryExampleGivesWhatItSays(t *testing.T) {
	client := embedded(t)
	r := must(reference.Read(t.Context(), client))
	if r.Stream.Exists || len(r.Functions) != len(functions.All()) {
		t.Fatalf("%d functions, and the stream: %+v", len(r.Functions), r.Stream)
	}
	must(client.Execute(t.Context(), r.Stream.Setup))
	if !must(reference.Read(t.Context(), client)).Stream.Exists {
		t.Error("the stream was not found")
	}
	for _, f := range r.Functions {
		if len(f.Examples) == 0 || f.Category == "" {
			t.Errorf("%s has %d examples, in the category %q", f.Name, len(f.Examples), f.Category)
		}
		for _, e := range f.Examples {
			if got := results(t, client, e.SQL); !slices.Equal(got, e.Gives) {
				t.Errorf("%s\ngives %q, want %q", e.SQL, got, e.Gives)
			}
		}
	}
}

// replaying answers a script with the recorded entities of its statements.
// Each pair of names in renames makes a built-in function a UDF.
func replaying(t *testing.T, renames ...string) *ksql.Client {
	rename := strings.NewReplacer(renames...)
	replies := map[string]string{"SHOW STREAMS;": `{"@type":"streams","streams":[]}`}
	for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), "catalog", "functions.json")).Steps {
		if body := rename.Replace(step.Reply.Body()); step.Reply.Status == http.StatusOK {
			replies[rename.Replace(strings.ToUpper(step.Request.SQL()))] = body[1 : len(body)-1]
		}
	}
	return connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var entities []string
		for statement := range strings.SplitSeq(recording.Request{Body: string(must(io.ReadAll(r.Body)))}.SQL(), "\n") {
			if replies[statement] == "" {
				http.Error(w, "not recorded: "+statement, http.StatusBadRequest)
				return
			}
			entities = append(entities, replies[statement])
		}
		fmt.Fprintf(w, "[%s]", strings.Join(entities, ","))
	}))
}

func ownOf(r reference.Reference) []reference.Entry {
	return slices.DeleteFunc(r.Functions, func(e reference.Entry) bool { return !e.Own })
}

func TestAStockServerHasNoFunctionsOfItsOwn(t *testing.T) {
	r := must(reference.Read(t.Context(), replaying(t)))
	if all := len(r.Functions); all != len(functions.All()) || len(ownOf(r)) > 0 {
		t.Errorf("%d functions", all)
	}
}

func TestAServersOwnFunctionsAreDescribed(t *testing.T) {
	client := replaying(t, `"CONCAT"`, `"GLUE"`, " CONCAT;", " GLUE;", `"COUNT"`, `"TALLY"`, " COUNT;", " TALLY;", `"EXPLODE"`, `"UNNEST"`, " EXPLODE;", " UNNEST;")
	own := ownOf(must(reference.Read(t.Context(), client)))
	text := string(must(json.Marshal(own)))
	for _, want := range []string{
		`"name":"GLUE","kind":"SCALAR"`, `"name":"TALLY","kind":"AGGREGATE"`, `"name":"UNNEST","kind":"TABLE"`,
		"Concatenate an arbitrary number", `{"name":"inputs","type":"VARCHAR|BYTES","variadic":true}`,
		`{"label":"inputs","value":"The bytes fields to concatenate"}`, `{"label":"Author","value":"Confluent"}`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %s", text, want)
		}
	}

	// Under their true names, the examples that were written for them run.
	client = embedded(t)
	must(client.Execute(t.Context(), reference.Builtin().Stream.Setup))
	restore := strings.NewReplacer("GLUE", "CONCAT", "TALLY", "COUNT", "UNNEST", "EXPLODE", "CHANGES;", "CHANGES LIMIT 1;")
	for i, want := range []string{"text", "4", "1.50"} {
		if got := results(t, client, restore.Replace(own[i].Examples[0].SQL)); !slices.Equal(got, []string{want}) {
			t.Errorf("%s\ngives %q, want %s", own[i].Examples[0].SQL, got, want)
		}
	}
}

func TestAFunctionThatIsNotDescribedIsStillListed(t *testing.T) {
	own := ownOf(must(reference.Read(t.Context(), replaying(t, `"ABS"`, `"SHY"`))))
	if len(own) != 1 || own[0].Name != "SHY" || own[0].Signatures != nil {
		t.Errorf("%+v", own)
	}
}
