package ksql_test

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/types"
)

var insertColumns = types.Schema{{Name: "K", Type: types.Of(types.String)}, {Name: "n", Type: types.Of(types.Bigint)}}

func insertRow(k string, n int64) []types.Value {
	return []types.Value{types.NewString(k), types.NewBigint(n)}
}

// An acker acknowledges each row as it comes, until it has taken limit of them.
type acker struct {
	limit int
	lines []string
}

func (a *acker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ProtoMajor != 2 {
		refused(ksql.CodeHTTP2Only, "HTTP/2 only").ServeHTTP(w, r)
		return
	}
	for scanner := bufio.NewScanner(r.Body); scanner.Scan(); w.(http.Flusher).Flush() {
		a.lines = append(a.lines, scanner.Text())
		switch seq := len(a.lines) - 2; {
		case seq == a.limit:
			fmt.Fprintf(w, `{"status":"error","seq":%d,"error_code":40000,"message":"No more"}`+"\n", seq)
			return
		case seq >= 0:
			fmt.Fprintf(w, `{"status":"ok","seq":%d}`+"\n", seq)
		}
	}
}

func TestRowsAreAcknowledgedWhileTheInsertIsOpen(t *testing.T) {
	server := &acker{limit: 10}
	client := connect(t, server)
	inserter, err := client.Insert(t.Context(), "low", insertColumns)
	check(t, err)
	check(t, inserter.Write(insertRow("a", 9007199254740993)))
	check(t, inserter.Flush())
	equal(t, "acknowledged", inserter.Acknowledged(), 1)
	wantError(t, inserter.Write([]types.Value{{}, types.NewString("1")}), nil, "row 2: n: expected BIGINT, got STRING")
	wantError(t, inserter.Write(nil), nil, "expected 2 values, got 0")
	check(t, inserter.Write([]types.Value{types.NewString("b\n"), {}}))
	check(t, inserter.Close())
	check(t, inserter.Close())
	wantError(t, inserter.Write(insertRow("c", 1)), nil, "closed")
	client.Close()
	equal(t, "lines", server.lines, []string{"{\"target\":\"`low`\"}", "{\"`K`\":\"a\",\"`n`\":9007199254740993}", "{\"`K`\":\"b\\n\",\"`n`\":null}"})
}

func TestARefusedRowStopsALongInsert(t *testing.T) {
	inserter, err := connect(t, &acker{limit: 2000}).Insert(t.Context(), "S", insertColumns)
	check(t, err)
	for err == nil {
		err = inserter.Write(insertRow("a", 1))
	}
	refusal, _ := errors.AsType[*ksql.RowError](err)
	if refusal == nil || refusal.Row != 2000 {
		t.Fatalf("got %v, want a refusal of the row after 2000", err)
	}
	wantError(t, inserter.Close(), refusal, "row 2001: No more")
	equal(t, "acknowledged", inserter.Acknowledged(), 2000)
}

func TestRowsThatAreNeverAcknowledgedAreAnError(t *testing.T) {
	for end, want := range map[recording.End]error{recording.Clean: ksql.ErrUnreachable, recording.Cut: ksql.ErrTimeout} {
		synctest.Test(t, func(t *testing.T) {
			inserter, err := connect(t, recording.Reply{Status: http.StatusOK, End: end}).Insert(t.Context(), "S", insertColumns)
			check(t, err)
			wantError(t, errors.Join(inserter.Write(insertRow("a", 1)), inserter.Close()), want, "")
		})
	}
}
