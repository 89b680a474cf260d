package ksql_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
	"ksqlworkbench/ksql/types"
)

// A sandbox is a part of a server that others may be using. In its SQL, @ stands for a prefix that is its own.
type sandbox struct {
	*testing.T
	client  *ksql.Client
	session *ksql.Session
	prefix  string
}

func newSandbox(t *testing.T, client *ksql.Client) sandbox {
	s := sandbox{t, client, client.NewSession(), "WORKBENCH_TEST_" + rand.Text()[:10] + "_"}
	s.execute("SET 'auto.offset.reset' = 'earliest'; SET 'cache.max.bytes.buffering' = '0';")
	s.create("STREAM", "S", "(k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='@S', VALUE_FORMAT='JSON', PARTITIONS=1)")
	return s
}

func (s sandbox) own(sql string) string { return strings.ReplaceAll(sql, "@", s.prefix) }

func (s sandbox) execute(sql string) {
	s.Helper()
	_, err := s.session.Execute(s.Context(), s.own(sql))
	check(s, err)
}

// create also sees to it that the source and its topic are deleted after the test.
func (s sandbox) create(kind, name, definition string) {
	s.Helper()
	s.dropLater(kind, name)
	s.execute(fmt.Sprintf("CREATE %s @%s %s;", kind, name, definition))
}

func (s sandbox) dropLater(kind, name string) {
	s.Cleanup(func() {
		_, err := s.client.Execute(context.WithoutCancel(s.Context()), s.own(fmt.Sprintf("DROP %s IF EXISTS @%s DELETE TOPIC;", kind, name)))
		check(s, err)
	})
}

func (s sandbox) query(sql string) *ksql.Rows {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 2*time.Minute)
	s.Cleanup(cancel)
	rows, err := s.session.Query(ctx, s.own(sql))
	check(s, err)
	s.Cleanup(rows.Close)
	return rows
}

// eventually is for what ksqlDB does in its own time.
func (s sandbox) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (s sandbox) isListed(queryID string) bool {
	list, err := ksql.Ask[*ksql.QueryList](s.Context(), s.session, "SHOW QUERIES;")
	check(s, err)
	return slices.ContainsFunc(list.Queries, func(q ksql.RunningQuery) bool { return q.ID == queryID })
}

// TestAServer runs on the ksqlDB whose URL is in KSQL_SERVER, and without one on the
// embedded engine. It counts on nothing in which the two are known to differ.
func TestAServer(t *testing.T) {
	var client *ksql.Client
	if url := os.Getenv("KSQL_SERVER"); url != "" {
		client = dial(t, url)
	} else {
		client = ksqltest.New(t)
	}
	for name, test := range map[string]func(sandbox){
		"catalog": serverCatalog, "mistakes": serverMistakes, "values": serverValues, "inserts": serverInserts,
		"a table": serverTable, "endings": serverEndings, "print": serverPrint, "structs": serverStructs,
	} {
		t.Run(name, func(t *testing.T) { test(newSandbox(t, client)) })
	}
}

func serverCatalog(s sandbox) {
	info, err := s.client.Info(s.Context())
	check(s, err)
	equal(s.T, "status", info.Status, "RUNNING")
	s.execute("DEFINE name = '@S';")
	described, err := ksql.Ask[*ksql.DescribedSource](s.Context(), s.session, "DESCRIBE ${name};")
	check(s, err)
	equal(s.T, "schema", described.Source.Schema().String(), "`K` STRING KEY, `N` BIGINT")
	topics, err := ksql.Ask[*ksql.TopicList](s.Context(), s.session, "SHOW TOPICS;")
	check(s, err)
	equal(s.T, "topic listed", slices.ContainsFunc(topics.Topics, func(t ksql.Topic) bool { return t.Name == s.own("@S") }), true)
}

func serverMistakes(s sandbox) {
	for _, sql := range []string{"SHOW TOPICS;\n  SHOW STREAMS oops;", "SHOW TOPICS;\nEXPLAIN SELECT oops FROM @S EMIT CHANGES;"} {
		sql = s.own(sql)
		_, err := s.session.Execute(s.Context(), sql)
		if span := asRefusal(s.T, err).Span; span == nil || sql[span.Start:span.End] != "oops" {
			s.Errorf("%v is placed at %v", err, span)
		}
	}
	_, err := s.session.Execute(s.Context(), "SET 'no.such' = '1';")
	wantError(s.T, err, nil, "no.such")
}

func serverValues(s sandbox) {
	s.execute("INSERT INTO @S (k, n) VALUES ('é \"\n', 9007199254740993);")
	rows := s.query("SELECT k, n, CAST(10.5 AS DECIMAL(5, 2)), ARRAY[n], STRUCT(a := k), FROM_UNIXTIME(n - n) FROM @S EMIT CHANGES LIMIT 1;")
	equal(s.T, "rows", drain(rows), []string{`["é \"\n",9007199254740993,10.50,[9007199254740993],{"A":"é \"\n"},"1970-01-01T00:00:00.000"]`})
	equal(s.T, "end", rows.End(), ksql.EndLimit)
}

func serverInserts(s sandbox) {
	const count = 2000
	inserter, err := s.client.Insert(s.Context(), s.own("@S"), types.Schema{{Name: "K", Type: types.Of(types.String)}, {Name: "N", Type: types.Of(types.Bigint)}})
	if errors.Is(err, ksql.ErrNoInsertStream) {
		s.Skip(err)
	}
	check(s, err)
	for n := range count {
		check(s, inserter.Write(insertRow("a", int64(n))))
	}
	check(s, inserter.Close())
	rows := s.query("SELECT n FROM @S;")
	equal(s.T, "distinct rows", len(slices.Compact(slices.Sorted(slices.Values(drain(rows))))), count)
	equal(s.T, "end", rows.End(), ksql.EndCompleted)
}

func serverTable(s sandbox) {
	s.create("TABLE", "T", "AS SELECT k, SUM(n) AS total FROM @S GROUP BY k HAVING SUM(n) > 0")
	s.execute("INSERT INTO @S VALUES ('a', 1); INSERT INTO @S VALUES ('b', 2); INSERT INTO @S VALUES ('a', -1);")
	equal(s.T, "changes", drain(s.query("SELECT * FROM @T EMIT CHANGES LIMIT 3;")), []string{`["a",1]`, `["b",2]`, `deleted ["a",null]`})
	s.eventually("a pull query has the row", func() bool {
		rows, err := s.session.Query(s.Context(), s.own("SELECT * FROM @T WHERE k = 'b';"))
		return err == nil && slices.Equal(drain(rows), []string{`["b",2]`})
	})
}

func serverStructs(s sandbox) {
	type item struct {
		ID    string  `ksql:",key"`
		Price float64 `ksql:",type=DECIMAL(6,2)"`
		Sizes []int32
	}
	table, kept := s.own("@T"), item{"kept", 9.99, []int32{1, 2}}
	s.dropLater("TABLE", "T")
	check(s, ksql.Exec(s.Context(), s.session, ksql.CreateTable[item](table).Partitions(1)))
	check(s, ksql.Insert(s.Context(), s.client, table, kept, item{ID: "gone"}))
	state, changes, err := ksql.Watch[item](s.Context(), s.session, ksql.From(table))
	check(s, err)
	defer changes.Close()
	equal(s.T, "state", state, map[string]item{`["kept"]`: kept, `["gone"]`: {ID: "gone"}})
	check(s, ksql.Delete(s.Context(), s.client, table, item{ID: "gone"}))
	for change, err := range changes.All() {
		check(s, err)
		equal(s.T, "change", change, ksql.Change[item]{Row: item{ID: "gone"}, Tombstone: true, Key: `["gone"]`})
		break
	}
}

func serverEndings(s sandbox) {
	s.execute("INSERT INTO @S VALUES ('a', 1);")
	closed, terminated := s.query("SELECT k FROM @S EMIT CHANGES;"), s.query("SELECT n FROM @S EMIT CHANGES;")
	equal(s.T, "both run", closed.Next() && terminated.Next() && s.isListed(closed.QueryID()), true)
	closed.Close()
	s.eventually("the closed query is gone", func() bool { return !s.isListed(closed.QueryID()) })
	s.execute("TERMINATE " + terminated.QueryID() + ";")
	equal(s.T, "further rows", drain(terminated), nil)
	wantError(s.T, terminated.Err(), ksql.ErrQueryLost, "")
}

func serverPrint(s sandbox) {
	s.execute("INSERT INTO @S VALUES ('a', 1);")
	result, err := s.session.Run(s.Context(), s.own("PRINT '@S' FROM BEGINNING LIMIT 1;"))
	check(s, err)
	defer result.Close()
	if lines := strings.Join(drainLines(result.Lines), "\n"); !strings.HasSuffix(lines, `key: a, value: {"N":1}, partition: 0`) {
		s.Errorf("PRINT gave %s", lines)
	}
	equal(s.T, "end", result.Lines.End(), ksql.EndLimit)
}
