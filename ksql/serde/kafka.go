package serde

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"unicode/utf8"

	"ksqlworkbench/ksql/internal/texts"
	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// kafkaWidths holds the sizes of numbers in bytes. Other values have any size.
var kafkaWidths = map[types.Kind]int{types.Integer: 4, types.Bigint: 8, types.Double: 8}

// kafkaLayout is one column as Kafka's own serializers write it.
type kafkaLayout struct {
	column types.Column
	width  int
}

func newKafka(columns types.Schema) (layout, error) {
	if len(columns) == 0 {
		return noColumns{}, nil
	}
	if len(columns) > 1 {
		return nil, fmt.Errorf("the KAFKA format carries one column, not %d: use JSON or DELIMITED", len(columns))
	}
	c := columns[0]
	if !c.Type.Kind.InKafkaFormat() {
		return nil, fmt.Errorf("the KAFKA format cannot carry column %s of type %s: it takes INT, BIGINT, DOUBLE, STRING or BYTES, so use JSON",
			c.Name, c.Type.Kind)
	}
	return &kafkaLayout{column: c, width: kafkaWidths[c.Type.Kind]}, nil
}

func (l *kafkaLayout) encode(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	v := row[0]
	if v.IsNull() {
		return dst, true, nil
	}
	switch l.column.Type.Kind {
	case types.Integer:
		return binary.BigEndian.AppendUint32(dst, uint32(v.Int())), false, nil
	case types.Bigint:
		return binary.BigEndian.AppendUint64(dst, uint64(v.Int())), false, nil
	case types.Double:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Float())), false, nil
	case types.String:
		return append(dst, v.Text()...), false, nil
	default:
		return append(dst, v.Bytes()...), false, nil
	}
}

func (l *kafkaLayout) decoder(wanted []bool) decodeFunc {
	var maker texts.Maker
	return func(data []byte, row []types.Value) (bool, error) {
		if l.width != 0 && len(data) != l.width {
			return false, fmt.Errorf("column %s: %s in the KAFKA format is %d bytes, not %d",
				l.column.Name, l.column.Type, l.width, len(data))
		}
		switch kind := l.column.Type.Kind; {
		case !wanted[0]:
		case kind == types.String && utf8.Valid(data):
			row[0] = types.NewString(maker.String(data))
		default:
			row[0] = kafkaValue(kind, data)
		}
		return false, nil
	}
}

func kafkaValue(kind types.Kind, data []byte) types.Value {
	switch kind {
	case types.Integer:
		return types.NewInteger(int32(binary.BigEndian.Uint32(data)))
	case types.Bigint:
		return types.NewBigint(int64(binary.BigEndian.Uint64(data)))
	case types.Double:
		return types.NewDouble(math.Float64frombits(binary.BigEndian.Uint64(data)))
	case types.String:
		return scalar.Text(data)
	default:
		return types.NewBytes(bytes.Clone(data))
	}
}
