package serde_test

import (
	"bytes"
	"testing"

	"ksqlworkbench/ksql/serde"
)

// fuzzDecoder checks that wanting fewer columns never changes the verdict, and
// that whatever is read can be written and read again.
func fuzzDecoder(f *testing.F, format serde.Format, columns string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
		f.Add([]byte(seed[:len(seed)/2]))
	}
	codec, row := newCodec(f, format, columns)
	all, none := codec.Decoder(nil), codec.Decoder(make([]bool, len(row)))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, unwantedErr := none.Decode(data, row)
		_, err := all.Decode(data, row)
		if (err == nil) != (unwantedErr == nil) {
			t.Fatalf("with every column the error is %v, and with none %v", err, unwantedErr)
		}
		if err != nil {
			return
		}
		first, null, _ := codec.Append(nil, row)
		if null {
			return
		}
		if _, err := all.Decode(first, row); err != nil {
			t.Fatalf("cannot read back %q: %v", first, err)
		}
		if second, _, _ := codec.Append(nil, row); !bytes.Equal(first, second) {
			t.Fatalf("%q came back as %q", first, second)
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzDecoder(f, asJSON, scalars+", "+nested, scalarRecord, nestedRecord,
		`{"s":["\ud83d",{"a":1}],"i":1e-99999,"l":1e99999,"m":0e9,"d":"0x1p3d"}`, `{"d":-1e-999}`, "null")
}

func FuzzBareJSON(f *testing.F) {
	fuzzDecoder(f, asBareJSON, "v MAP<STRING, ARRAY<STRING>>", `{"a":[1,"b",null],"\u0000":[]} x`)
}

func FuzzDelimited(f *testing.F) {
	fuzzDecoder(f, asDelimited, scalars, delimitedRecord, "\r\n,,,NaN,1e1,\"\xff\n\" ,YQ,,,")
}

func FuzzKafka(f *testing.F) {
	fuzzDecoder(f, asKafka, "v DOUBLE", "\x7f\xf8\x00\x00\x00\x00\x00\x01")
}
