package testrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// assert runs an assertion that only tests have. Each is shaped like a statement
// of the language, so it is parsed as that one.
func (r *sqlRun) assert(ctx context.Context, text string) error {
	text, err := syntax.Substitute(text, r.session.Variables)
	if err != nil {
		return err
	}
	rest, tombstone := cutWords(text, "ASSERT", "NULL", "VALUES")
	if tombstone {
		text = "INSERT INTO" + keyAsValues(rest)
	} else if rest, ok := cutWords(text, "ASSERT", "VALUES"); ok {
		text = "INSERT INTO" + rest
	} else {
		rest, _ = cutWords(text, "ASSERT")
		text = "CREATE" + rest
	}
	parsed, err := syntax.ParseStatement(text)
	if err != nil {
		return err
	}
	switch tree := parsed.(type) {
	case *syntax.InsertValues:
		return r.assertRecord(ctx, tree, tombstone)
	case *syntax.CreateSource:
		if tree.As == nil {
			return r.assertSource(tree)
		}
	}
	return errors.New("an ASSERT cannot hold a query")
}

// keyAsValues rewrites s (columns) KEY (values) as an INSERT would have it.
func keyAsValues(text string) string {
	tokens := slices.Collect(syntax.Scan(text))
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i].Is("KEY") && tokens[i+1].Is("(") {
			return text[:tokens[i].Start] + "VALUES" + text[tokens[i].End:]
		}
	}
	return text
}

func (r *sqlRun) assertRecord(ctx context.Context, tree *syntax.InsertValues, tombstone bool) error {
	source, err := r.env().Source(tree.Target)
	if err != nil {
		return expectable{err}
	}
	partitions, err := r.read(ctx, source.Topic)
	if err != nil {
		return err
	}
	index := r.asserted[source.Topic]
	if index == len(partitions[0]) {
		return expectable{fmt.Errorf("the %s has no more records: there were %d", source, index)}
	}
	r.asserted[source.Topic]++
	record := partitions[0][index]
	actual, err := r.rowOf(source, record)
	if err != nil {
		return err
	}
	c := compareRow(tree, source, actual, record.Time)
	if deleted := record.Value == nil; deleted != tombstone {
		kinds := map[bool]string{true: "a tombstone", false: "a row"}
		c = checklist{differs("it", kinds[deleted], kinds[tombstone])}
	}
	if len(c) == 0 {
		return nil
	}
	return expectable{fmt.Errorf("%w\nthe record is %s", c.about(fmt.Sprintf("record %d of the %s", index, source)), showRow(actual, source, record.Time))}
}

// rowOf returns the key's columns and then the value's.
func (b bench) rowOf(source *plan.Source, r topic.Record) ([]types.Value, error) {
	keyBytes, _, err := cutWindow(source.Window, r.Key)
	if err != nil {
		return nil, err
	}
	key, value := b.payloads(source)
	keys, keyErr := key.row(keyBytes)
	values, valueErr := value.row(r.Value)
	return append(keys, values...), cmp.Or(keyErr, valueErr)
}

func storedColumns(source *plan.Source) types.Schema {
	return slices.Concat(source.Schema.Keys(), source.Schema.Values())
}

// compareRow looks only at the columns that are listed.
func compareRow(tree *syntax.InsertValues, source *plan.Source, actual []types.Value, time int64) (c checklist) {
	if tree.Columns == nil {
		return nil
	}
	// The values get their types as if they were inserted into a plain stream.
	plain := &plan.Source{Name: source.Name, Type: syntax.Stream, Schema: storedColumns(source)}
	expected, err := plan.Insert(tree, plan.Env{Sources: map[string]*plan.Source{plain.Name: plain}})
	if err != nil {
		return checklist{err}
	}
	for _, name := range tree.Columns {
		got, want := types.NewBigint(time), expected.Time
		if i := plain.Schema.Index(name.Text); i >= 0 {
			got, want = actual[i], expected.Row[i]
		}
		if !types.Equal(got, want) {
			c = append(c, differs(name.String(), showSQL(got), showSQL(want)))
		}
	}
	return c
}

func showSQL(v types.Value) string {
	if v.Kind() == types.String {
		return syntax.QuoteString(v.Text())
	}
	return v.String()
}

func showRow(row []types.Value, source *plan.Source, time int64) string {
	cells := []string{fmt.Sprint("ROWTIME=", time)}
	for i, column := range storedColumns(source) {
		cells = append(cells, syntax.QuoteName(column.Name)+"="+showSQL(row[i]))
	}
	return strings.Join(cells, ", ")
}

func (r *sqlRun) assertSource(tree *syntax.CreateSource) error {
	actual, err := r.env().Source(tree.Name)
	if err != nil {
		return expectable{err}
	}
	declared, err := declareListed(tree, r.env())
	if err != nil {
		return expectable{err}
	}
	var c checklist
	expected := declared.Source
	c.equal("the type", actual.Type, expected.Type)
	c.equal("the schema", showColumns(actual.Schema), showColumns(expected.Schema))
	c.equal("the topic", actual.Topic, expected.Topic)
	actualKey, actualValue := r.payloads(actual)
	expectedKey, expectedValue := r.payloads(expected)
	c.equal("the key format", actualKey.info(), expectedKey.info())
	c.equal("the value format", actualValue.info(), expectedValue.info())
	c.equal("the timestamp column", cmp.Or(actual.Timestamp.Column, "none"), cmp.Or(expected.Timestamp.Column, "none"))
	c.equal("the timestamp format", cmp.Or(actual.Timestamp.Format, "none"), cmp.Or(expected.Timestamp.Format, "none"))
	if len(c) == 0 {
		return nil
	}
	return expectable{c.about(actual.String())}
}
