package plan

import (
	"errors"
	"fmt"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// timestamp reads TIMESTAMP and TIMESTAMP_FORMAT, for a source with a schema.
func (w with) timestamp(schema types.Schema) Timestamp {
	at := w.place("TIMESTAMP", "TIMESTAMP_FORMAT")
	t := Timestamp{Format: w.text("TIMESTAMP_FORMAT", "")}
	if !w.has("TIMESTAMP") {
		return Timestamp{}
	}
	t.Column = w.text("TIMESTAMP", "")
	if e, err := syntax.ParseExpr(t.Column); err == nil {
		if ref, ok := e.(*syntax.ColumnRef); ok {
			t.Column = ref.Name.Text
		}
	}
	i := schema.Index(t.Column)
	if i < 0 {
		panic(noColumn(syntax.Name{Span: at.Range(), Text: t.Column}, "the source", schema.Names()))
	}
	switch kind := schema[i].Type.Kind; {
	case kind != types.Bigint && kind != types.Timestamp && kind != types.String:
		refuse(at, "a TIMESTAMP column must be BIGINT, TIMESTAMP or STRING, but this is %s", schema[i].Type)
	case (kind == types.String) != w.has("TIMESTAMP_FORMAT"):
		refuse(at, "a STRING column, and only that, needs a TIMESTAMP_FORMAT")
	case kind == types.String:
		if _, err := functions.TimestampParser(t.Format); err != nil {
			refuse(w.place("TIMESTAMP_FORMAT"), "%v", err)
		}
	}
	return t
}

// TimeReader prepares to read the source's TIMESTAMP column, if it has one.
func (s *Source) TimeReader() TimeReader {
	if s.Timestamp.Column == "" {
		return TimeReader{}
	}
	parse, _ := functions.TimestampParser(s.Timestamp.Format) // It was checked when the source was made.
	return TimeReader{s.Schema.Index(s.Timestamp.Column), func(v types.Value) (millis int64, err error) {
		switch millis = v.Int(); v.Kind() {
		case types.Null:
			err = errors.New("it is NULL")
		case types.String:
			millis, err = parse(v.Text())
		default:
		}
		if err == nil && millis < 0 {
			err = errors.New("it is before 1970")
		}
		if err != nil {
			return 0, fmt.Errorf("the TIMESTAMP column %s gives no time: %w", s.Timestamp.Column, err)
		}
		return millis, nil
	}}
}
