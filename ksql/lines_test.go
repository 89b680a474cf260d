package ksql_test

import (
	"testing"

	"ksqlworkbench/ksql"
)

func TestPrint(t *testing.T) {
	const (
		format    = "Key format: KAFKA_STRING"
		record    = "rowtime: 2023/11/14 22:13:20.000 Z, key: a, value: 1, partition: 0"
		multiline = "rowtime: N/A, key: a, value: one\n\ntwo, partition: 12"
	)
	for _, c := range []struct {
		name, sql, body string
		want            []string
		failure         string
	}{
		{"to its limit", "PRINT s LIMIT 2", "\n\n" + format + "\n" + record + "\n\n" + multiline + "\n", []string{format, record, multiline}, ""},
		{"short of its limit", "PRINT s LIMIT 2", format + "\n" + record + "\n", []string{format, record}, "the server ended it"},
		{"with no limit", "PRINT s", record + "\n", []string{record}, "the server ended it"},
		{"with an error", "PRINT s", record + "\nBroker gone", []string{record}, "Broker gone"},
	} {
		t.Run(c.name, func(t *testing.T) {
			client, server := fake(t, always(ok(c.body).ByteByByte()))
			result, err := client.NewSession().Run(t.Context(), c.sql)
			check(t, err)
			defer result.Close()
			equal(t, "lines", drainLines(result.Lines), c.want)
			equal(t, "path", server.sentTo("/")[0].Path, "/query")
			if c.failure == "" {
				equal(t, "end", result.Lines.End(), ksql.EndLimit)
			} else {
				wantError(t, result.Lines.Err(), ksql.ErrQueryLost, c.failure)
			}
		})
	}
}
