package engine_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

type formatStep struct {
	recording.Step
	recordedSchema
	Register, Subject string
	Registered        *recordedSchema
	Produce, Consume  string
	Records           []struct {
		Partition  int
		Key, Value recordedBytes
	}
}

type recordedSchema struct {
	ID         int
	SchemaType registry.Type
	Schema     string
	References []registry.Reference
}

// recordedBytes is read only for a consumed record.
type recordedBytes []byte

func (b *recordedBytes) UnmarshalJSON(data []byte) error {
	var encoded struct{ Base64 []byte }
	if json.Unmarshal(data, &encoded) == nil {
		*b = encoded.Base64
	}
	return nil
}

// TestInsertsIntoTheClusterHaveKsqlDBsBytes puts the topics that a real ksqlDB was
// given on a cluster, makes the same inserts, and compares what arrives.
func TestInsertsIntoTheClusterHaveKsqlDBsBytes(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(recording.Folder(t), "formats", "*.json"))
	compared := 0
	for _, file := range files {
		var recorded struct{ Steps []formatStep }
		data, err := os.ReadFile(file)
		if err := cmp.Or(err, json.Unmarshal(data, &recorded)); err != nil {
			t.Fatal(err)
		}
		for _, subjects := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/subjects exist: %v", filepath.Base(file), subjects), func(t *testing.T) {
				compared += replayInserts(t, recorded.Steps, subjects)
			})
		}
	}
	if t.Logf("compared %d records", compared); compared == 0 {
		t.Error("nothing was compared")
	}
}

func replayInserts(t *testing.T, steps []formatStep, subjects bool) (compared int) {
	c := newFarCluster(t)
	for i, step := range steps {
		schema, subject := cmp.Or(step.Registered, &step.recordedSchema), cmp.Or(step.Register, step.Subject)
		if step.Register == "" && !subjects {
			subject = fmt.Sprint("holder-", i) // So a schema that an insert registers gets the recorded id, if it is the recorded schema.
		}
		if schema.ID != 0 {
			_, err := c.schemas.RegisterAs(subject, registry.Schema{Type: schema.SchemaType, Text: schema.Schema, References: schema.References}, schema.ID)
			c.check(err)
		}
	}
	r, produced := newRig(t, c.config()), map[string]bool{}
	for _, step := range steps {
		produced[step.Produce] = true
		if step.Request != nil && step.Request.Path == "/ksql" && step.Reply.Status == 200 {
			for _, s := range r.parse(step.Request.SQL()) {
				r.replayOnCluster(c, s)
			}
		}
		if _, err := c.log.Find(step.Consume); err != nil || produced[step.Consume] {
			continue
		}
		var got, want []string
		for _, record := range c.records(step.Consume) {
			got = append(got, spellBytes(record))
		}
		for _, record := range step.Records {
			want = append(want, spellBytes(topic.Record{Partition: record.Partition, Key: record.Key, Value: record.Value}))
		}
		equalLines(t, got, want...)
		compared += len(want)
	}
	return compared
}

// replayOnCluster runs an insert, a drop, or a declaration after giving the cluster its topic.
func (r *rig) replayOnCluster(c *farCluster, s *engine.Statement) {
	switch tree := s.Tree.(type) {
	case *syntax.CreateSource:
		property := func(name string) *syntax.Literal {
			if i := slices.IndexFunc(tree.With, func(p *syntax.Property) bool { return p.Name.Text == name }); i >= 0 {
				return tree.With[i].Value.(*syntax.Literal)
			}
			return nil
		}
		if tree.As != nil {
			return
		}
		name, partitions := property("KAFKA_TOPIC").Value.Text(), 1
		if asked := property("PARTITIONS"); asked != nil {
			partitions = int(asked.Value.Int())
		}
		if _, err := c.log.Find(name); err != nil {
			c.create(name, partitions)
		}
	case *syntax.DropSource:
		tree.IfExists = true // A sink was never made.
	case *syntax.InsertValues:
	default:
		return
	}
	if _, err := r.Execute(r.t.Context(), s); err != nil {
		r.t.Fatalf("%s: %v", s.Text, err)
	}
}

func spellBytes(r topic.Record) string { return fmt.Sprintf("%d %#v %#v", r.Partition, r.Key, r.Value) }
