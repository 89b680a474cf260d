package live

import (
	"context"
	"strconv"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// printColumns has the value last, where the grid gives it the most room.
func printColumns() []Column {
	return []Column{
		{Name: "ROWTIME", Type: "BIGINT", Time: true}, {Name: "PARTITION", Type: "INTEGER"},
		{Name: "KEY", Type: "STRING"}, {Name: "VALUE", Type: "STRING"},
	}
}

func openPrint(ctx context.Context, st *statement, from string) (*query, error) {
	session := st.ownSession()
	start, err := StartFrom(ctx, session, st.bound.Text, st.tree, from)
	if err != nil {
		return nil, st.inSource(err)
	}
	result, err := start.Run(ctx, session, func() (*ksql.Result, error) { return st.runAsWritten(ctx, session) })
	if err != nil {
		return nil, err
	}
	q := newQuery(result, ViewFeed)
	printTopic, parsed := st.tree.(*syntax.PrintTopic)
	q.header.From, q.limited = startOf(st.tree, session, nil), parsed && printTopic.Limit != nil
	return q, nil
}

const unknownFormat = `¯\_(ツ)_/¯ - no data processed`

// readLines sets the lines that name the formats apart from the records.
func readLines(lines *ksql.Lines, out Sink) {
	var key, value string
	for lines.Next() {
		switch line := lines.Line(); {
		case strings.HasPrefix(line, "Key format: "):
			key = line
		case strings.HasPrefix(line, "Value format: "):
			value = line
		default:
			out.Put(encodeLine(line), 0)
			continue
		}
		formats := strings.ReplaceAll(strings.Trim(key+" · "+value, " ·"), unknownFormat, "unknown, since all were null")
		out.Notify(Notice{Kind: "format", Message: formats})
	}
}

const printedTime = "2006/01/02 15:04:05.000 Z07"

// encodeLine puts a record in printColumns. A line of another shape goes whole into the value, so that nothing is lost.
func encodeLine(line string) Row {
	texts := [...]string{ksql.PrintedNull, ksql.PrintedNull, ksql.PrintedNull, line}
	if r, ok := ksql.SplitPrinted(line); ok {
		at, err := time.Parse(printedTime, r.Time)
		if err == nil {
			texts[0] = strconv.FormatInt(at.UnixMilli(), 10)
		}
		if err == nil || r.Time == "N/A" {
			texts[1], texts[2], texts[3] = strconv.Itoa(r.Partition), r.Key, r.Value
		}
	}
	return Row{Values: packTexts(texts[:], ksql.PrintedNull)}
}
