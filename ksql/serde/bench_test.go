package serde_test

import (
	"testing"

	"ksqlworkbench/ksql/serde"
)

func BenchmarkCodec(b *testing.B) {
	const columns = "viewtime BIGINT, userid STRING, pageid STRING, dwell DOUBLE"
	for _, name := range []string{serde.JSON, serde.Delimited, serde.Avro, serde.JSONSR, serde.Protobuf} {
		codec, row := newCodec(b, serde.Format{Name: name}, columns)
		data, _, err := codec.Append(nil, rowOf(b, columns, `{"viewtime":1700000000123,"userid":"User_12345","pageid":"Page_42","dwell":12.5}`))
		if err != nil {
			b.Fatal(err)
		}
		decode := func(decoder *serde.Decoder) func(*testing.B) {
			return func(b *testing.B) {
				for b.Loop() {
					if _, err := decoder.Decode(data, row); err != nil {
						b.Fatal(err)
					}
				}
			}
		}
		b.Run(name+"/decode one column", decode(codec.Decoder([]bool{true, false, false, false})))
		b.Run(name+"/decode", decode(codec.Decoder(nil)))
		b.Run(name+"/encode", func(b *testing.B) {
			if _, err := codec.Decoder(nil).Decode(data, row); err != nil {
				b.Fatal(err)
			}
			var out []byte
			for b.Loop() {
				out, _, _ = codec.Append(out[:0], row)
			}
		})
	}
}
