//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"ksqlworkbench/ksql"
)

// Strains on how much runs at once.
var crowdStrains = []strain{
	{name: "100 push queries", setup: oneRow, input: filled("SELECT * FROM s EMIT CHANGES;"), ways: []way{atOnce(100, 1)}, want: "^100 ran$"},
	{name: "1,000 push queries", setup: oneRow, input: filled("SELECT * FROM s EMIT CHANGES;"), ways: []way{atOnce(1000, 1)},
		want: "^100 ran; .*limit of 100 push queries"},
	{name: "100 push queries that each aggregate 40 MB", records: records(4e4, filled(`{"t":"%s"}`, repeated("x", 1000))), setup: given("k STRING KEY, t STRING"),
		input: filled("SELECT k, LEN(MAX(t)) FROM given GROUP BY k EMIT CHANGES;"), ways: []way{atOnce(100, 4e4)}, want: "^100 ran$"},
	{name: "1,000 persistent queries", setup: oneRow, ways: []way{byAPI}, want: "done",
		input: numbered("CREATE TABLE t%d AS SELECT k, COUNT(*) FROM s GROUP BY k;", "\n", 1000)},
}

// atOnce opens a query many times, reads some rows from each that opens, and only then closes any.
func atOnce(queries, rowsEach int) way {
	return way{"API", func(ctx context.Context, v *visit) (string, error) {
		v.Set("auto.offset.reset", "earliest")
		var open []*ksql.Rows
		var refusal string
		for range queries {
			rows, err := v.Query(ctx, v.input)
			if err != nil {
				refusal = err.Error()
				continue
			}
			defer rows.Close()
			open = append(open, rows)
		}
		errs := make([]error, len(open))
		var all sync.WaitGroup
		for i, rows := range open {
			all.Go(func() {
				for read := 0; read < rowsEach && errs[i] == nil; read++ {
					if !rows.Next() {
						errs[i] = errors.Join(errors.New("a query ended early"), rows.Err())
					}
				}
			})
		}
		all.Wait()
		return strings.TrimSuffix(fmt.Sprint(len(open), " ran; ", refusal), "; "), errors.Join(errs...)
	}}
}
