//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Strains on how much runs at once.
var crowdStrains = []strain{
	{name: "100 push queries", setup: oneRow, input: filled("SELECT * FROM s EMIT CHANGES;"), wants: gives("100 ran", atOnce(100, 1))},
	{name: "1,000 push queries", setup: oneRow, input: filled("SELECT * FROM s EMIT CHANGES;"),
		wants: refused("100 ran; the limit of 100 push queries", atOnce(1000, 1))},
	{name: "1,000 PRINTs", setup: oneRow, input: filled("PRINT 's' FROM BEGINNING;"), wants: refused("100 ran; the limit of 100 PRINTs", atOnce(1000, 1))},
	{name: "100 push queries that each aggregate 40 MB", records: records(4e4, filled(`{"t":"%s"}`, repeated("x", 1000))), setup: given("k STRING KEY, t STRING"),
		input: filled("SELECT k, LEN(MAX(t)) FROM given GROUP BY k EMIT CHANGES;"), wants: gives("100 ran", atOnce(100, 4e4))},
	{name: "1,000 persistent queries", setup: oneRow, wants: gives(done, byAPI),
		input: numbered("CREATE TABLE t%d AS SELECT k, COUNT(*) FROM s GROUP BY k;", "\n", 1000)},
}

// atOnce opens a query or a PRINT many times, reads some rows from each that opens, and only then closes any.
func atOnce(queries, rowsEach int) way {
	return way{"API", func(ctx context.Context, v *visit) (string, error) {
		v.Set("auto.offset.reset", "earliest")
		var open []reader
		var refusal error
		for range queries {
			result, err := v.Run(ctx, v.input)
			if err != nil {
				refusal = err
				continue
			}
			defer result.Close()
			if result.Rows != nil {
				open = append(open, result.Rows)
			} else {
				open = append(open, result.Lines)
			}
		}
		if err := readEach(open, rowsEach); err != nil {
			return "", err
		}
		if refusal != nil {
			return "", fmt.Errorf("%d ran; %w", len(open), refusal)
		}
		return fmt.Sprint(len(open), " ran"), nil
	}}
}

type reader interface {
	Next() bool
	Err() error
}

func readEach(readers []reader, rows int) error {
	errs := make([]error, len(readers))
	var all sync.WaitGroup
	for i, r := range readers {
		all.Go(func() {
			for read := 0; read < rows && errs[i] == nil; read++ {
				if !r.Next() {
					errs[i] = errors.Join(errors.New("a query ended early"), r.Err())
				}
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}
