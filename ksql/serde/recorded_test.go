package serde_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

type recordedStep struct {
	Request    struct{ Body string }
	Subject    string
	Registered struct {
		ID                 int
		SchemaType, Schema string
	}
	Consume string
	Records []struct{ Key, Value struct{ Base64 []byte } }
}

// TestRecordedBytes takes the streams that a real ksqlDB was given columns for.
// Their schemas must be derived to the byte, and their records written back so.
func TestRecordedBytes(t *testing.T) {
	folder := os.Getenv("KSQL_RECORDINGS")
	if folder == "" {
		t.Skip("KSQL_RECORDINGS names no folder")
	}
	var files []string
	for _, pattern := range []string{"*-values", "*[^d]-keys", "delimited-keys", "protobuf-nullable", "schema-names", "single-value"} {
		found, _ := filepath.Glob(filepath.Join(folder, "formats", pattern+".json"))
		if len(found) == 0 {
			t.Errorf("there is no recording %s", pattern)
		}
		files = append(files, found...)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var recording struct{ Steps []recordedStep }
			data, err := os.ReadFile(file)
			if err == nil {
				err = json.Unmarshal(data, &recording)
			}
			if err != nil {
				t.Fatal(err)
			}
			r := replay{T: t, registry: newPlace(t).Registry.(*registry.Builtin), sources: map[string]*plan.Source{}}
			for _, step := range recording.Steps {
				r.declare(step)
				r.checkSchema(step)
				r.checkRecords(step)
			}
			if r.checks == 0 {
				t.Error("nothing was compared")
			}
		})
	}
}

type replay struct {
	*testing.T
	registry *registry.Builtin
	sources  map[string]*plan.Source // by topic
	checks   int
}

func (r *replay) declare(step recordedStep) {
	var body struct{ KSQL string }
	_ = json.Unmarshal([]byte(step.Request.Body), &body) // Other steps have no statements.
	statements, _ := syntax.Parse(body.KSQL)
	for _, statement := range statements {
		if create, ok := statement.(*syntax.CreateSource); ok && create.As == nil {
			d, err := plan.Declare(create, plan.Env{}, func(*plan.Source, types.Role) (types.Schema, error) { return nil, nil })
			if err == nil {
				r.sources[d.Source.Topic] = d.Source
			}
		}
	}
}

func (r *replay) side(source *plan.Source, key bool) (serde.Place, serde.Format, types.Schema) {
	place := serde.Place{Registry: r.registry, Topic: source.Topic, Source: source.Name}
	if key {
		return place, serde.Format(source.Key), source.Schema.Keys()
	}
	return place, serde.Format(source.Value), source.Schema.Values()
}

func (r *replay) checkSchema(step recordedStep) {
	topic, side, _ := strings.Cut(step.Subject, "-")
	if r.sources[topic] == nil {
		return
	}
	place, format, columns := r.side(r.sources[topic], side == "key")
	want := registry.Schema{Type: registry.Type(step.Registered.SchemaType), Text: step.Registered.Schema}
	if got, err := place.Schema(format, columns); err != nil || got.Type != want.Type || got.Text != want.Text {
		r.Errorf("%s:\n got %v, %v\nwant %v", step.Subject, got, err, want)
	}
	if _, err := r.registry.RegisterAs(step.Subject, want, step.Registered.ID); err != nil {
		r.Error(err)
	}
	r.checks++
}

func (r *replay) checkRecords(step recordedStep) {
	if r.sources[step.Consume] == nil {
		return
	}
	for _, record := range step.Records {
		for key, data := range map[bool][]byte{true: record.Key.Base64, false: record.Value.Base64} {
			place, format, columns := r.side(r.sources[step.Consume], key)
			codec, err := place.Codec(format, columns)
			if err != nil {
				r.Fatal(err)
			}
			row := make([]types.Value, len(columns))
			var null bool
			if len(data) > 0 || format.Name != serde.Delimited { // ksqlDB writes an empty line for a NULL, and cannot read it.
				null, err = codec.Decoder(nil).Decode(data, row)
			}
			if got, _, writeErr := codec.Append(nil, row); err != nil || writeErr != nil || !null && !bytes.Equal(got, data) {
				r.Errorf("%s: %q came back as %q: %v, %v", step.Consume, data, got, err, writeErr)
			}
			r.checks++
		}
	}
}
