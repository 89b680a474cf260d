package restapi

import (
	"encoding/base64"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

// A framing lays out a query's result. Each method appends to dst.
type framing interface {
	header(dst []byte, queryID string) []byte
	row(dst []byte, row engine.Row) ([]byte, error)
	notice(dst []byte, notice ksql.Notice) []byte
	end(dst []byte, finalMessage string) []byte
	fail(dst []byte, failure wire.Error) []byte
}

func newFraming(media string, cursor *engine.Cursor) (framing, error) {
	switch media {
	case wire.MediaV1:
		return &envelope{schema: cursor.Columns, commaFirst: cursor.TablePull}, nil
	case wire.MediaProtobuf:
		return newProtobufEnvelope(cursor)
	default:
		frame := bareFraming(media)
		frame.schema = cursor.Columns
		return frame, nil
	}
}

// envelope is an array of messages, one a line.
//
// Clients read it by line, so a row that may be the last for a long time must
// have its comma and newline with it. A result with no final message cannot end
// in a comma, so there the comma goes before each message.
type envelope struct {
	schema     types.Schema
	commaFirst bool
	// These are set if the rows are Protobuf messages.
	protobuf    *serde.Codec
	protoSchema string
}

func newProtobufEnvelope(cursor *engine.Cursor) (framing, error) {
	format, fields := serde.Format{Name: serde.ProtobufNoSR}, withRole(cursor.Columns, types.ValueRole)
	codec, err := serde.New(format, fields)
	if err != nil {
		return nil, badRequest("these columns cannot be sent as Protobuf: %v", err)
	}
	schema, err := serde.Place{}.Schema(format, fields)
	return &envelope{schema: cursor.Columns, commaFirst: cursor.TablePull, protobuf: codec, protoSchema: schema.Text}, err
}

func (e *envelope) header(dst []byte, queryID string) []byte {
	header := wire.Header{QueryID: queryID, Schema: e.schema.String(), ProtoSchema: e.protoSchema}
	return e.after(appendMessage(append(dst, '['), "header", header))
}

func (e *envelope) row(dst []byte, row engine.Row) ([]byte, error) {
	if dst = append(e.before(dst), `{"row":{`...); e.protobuf == nil {
		dst = wire.AppendRow(append(dst, `"columns":`...), e.schema, row.Values)
	} else {
		message, _, err := e.protobuf.Append(nil, row.Values)
		if err != nil {
			return nil, err
		}
		dst = append(base64.StdEncoding.AppendEncode(append(dst, `"protobufBytes":"`...), message), '"')
	}
	if row.Tombstone {
		dst = append(dst, `,"tombstone":true`...)
	}
	return e.after(append(dst, "}}"...)), nil
}

func (e *envelope) notice(dst []byte, notice ksql.Notice) []byte {
	return e.after(appendMessage(e.before(dst), "notice", notice))
}

func (e *envelope) end(dst []byte, finalMessage string) []byte {
	if !e.commaFirst {
		dst = appendMessage(dst, "finalMessage", finalMessage)
	}
	return append(dst, ']')
}

func (e *envelope) fail(dst []byte, failure wire.Error) []byte {
	return append(appendMessage(e.before(dst), "errorMessage", failure), ']')
}

func (e *envelope) before(dst []byte) []byte {
	if e.commaFirst {
		return append(dst, ",\n"...)
	}
	return dst
}

func (e *envelope) after(dst []byte) []byte {
	if e.commaFirst {
		return dst
	}
	return append(dst, ",\n"...)
}

func appendMessage(dst []byte, name string, content any) []byte {
	return appendJSON(dst, map[string]any{name: content})
}

// bare is a header and then rows as plain arrays, as lines or in one array. It
// has no place for tombstones, notices or a final message.
type bare struct {
	schema                     types.Schema
	open, before, after, close string
}

func bareFraming(media string) bare {
	if media == wire.MediaJSON {
		return bare{open: "[", before: ",", close: "]"}
	}
	return bare{after: "\n"}
}

func (b bare) header(dst []byte, queryID string) []byte {
	header := struct {
		QueryID string   `json:"queryId"`
		Names   []string `json:"columnNames"`
		Types   []string `json:"columnTypes"`
	}{QueryID: queryID, Names: b.schema.Names(), Types: mapList(b.schema, func(c types.Column) string { return c.Type.String() })}
	return append(appendJSON(append(dst, b.open...), header), b.after...)
}

func (b bare) row(dst []byte, row engine.Row) ([]byte, error) {
	if row.Tombstone {
		return dst, nil
	}
	return append(wire.AppendRow(append(dst, b.before...), b.schema, row.Values), b.after...), nil
}

func (bare) notice(dst []byte, _ ksql.Notice) []byte { return dst }

func (b bare) end(dst []byte, _ string) []byte { return append(dst, b.close...) }

func (b bare) fail(dst []byte, failure wire.Error) []byte {
	return append(appendJSON(append(dst, b.before...), failure), b.after+b.close...)
}
