package plan

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Insertion is the row that an INSERT … VALUES writes.
type Insertion struct {
	Target *Source
	Row    []types.Value // by column of the target
	Time   types.Value   // NULL for the present time
}

// Insert computes the row of an INSERT … VALUES.
func Insert(stmt *syntax.InsertValues, env Env) (*Insertion, error) {
	return attempt(func() *Insertion {
		target := must(env.InsertTarget(stmt.Target))
		insertion := &Insertion{Target: target, Row: make([]types.Value, len(target.Schema))}
		columns := insertedColumns(stmt, target)
		for i, name := range columns {
			if slices.ContainsFunc(columns[:i], func(n syntax.Name) bool { return n.Text == name.Text }) {
				refuse(name, "the column %s is listed twice", name)
			}
			insertion.set(name, stmt.Values[i], env)
		}
		insertion.checkKey(stmt.Target)
		return insertion
	})
}

// InsertTarget finds a stream or table that takes rows from a client.
func (env Env) InsertTarget(name syntax.Name) (*Source, error) {
	return attempt(func() *Source {
		target := writableSource(name, env)
		if target.Window.Present() {
			refuse(name, "cannot insert into %s, as its key has a window", target)
		}
		return target
	})
}

func writableSource(name syntax.Name, env Env) *Source {
	target := must(env.Source(name))
	if target.ReadOnly {
		panic(syntax.Errorf(name, "%s is read-only", target).WithHint("it was made by CREATE SOURCE: insert through a stream or table on the same topic that was not"))
	}
	checkWritableTopic(name, target)
	return target
}

// ProcessingLogTopic is where queries report skipped records and failed expressions.
const ProcessingLogTopic = "default_ksql_processing_log"

func checkWritableTopic(at syntax.Node, target *Source) {
	if topic.IsInternal(target.Topic) || target.Topic == ProcessingLogTopic {
		refuse(at, "%s is on the topic %s, which only the system writes to", target, target.Topic)
	}
}

func insertedColumns(stmt *syntax.InsertValues, target *Source) []syntax.Name {
	columns := stmt.Columns
	if columns == nil {
		for _, name := range slices.Concat(target.Schema.Keys(), target.Schema.Values(), target.Schema.Headers()).Names() {
			columns = append(columns, syntax.Name{Span: stmt.Target.Span, Text: name})
		}
	}
	if len(columns) != len(stmt.Values) {
		names := make([]string, len(columns))
		for i, column := range columns {
			names[i] = column.String()
		}
		panic(syntax.Errorf(stmt, "expected %d values, but found %d", len(columns), len(stmt.Values)).
			WithHint("give one for each of " + strings.Join(names, ", ")))
	}
	return columns
}

func (in *Insertion) set(name syntax.Name, e syntax.Expr, env Env) {
	i := in.Target.Schema.Index(name.Text)
	switch {
	case name.Text == types.RowTime:
		if in.Time = assigned(e, pseudocolumns[SlotRowTime], env); in.Time.Int() < 0 {
			refuse(e, "ROWTIME cannot be negative")
		}
	case types.IsPseudocolumn(name.Text):
		refuse(name, "%s cannot be set", name)
	case i < 0:
		panic(noColumn(name, in.Target.String(), in.Target.Schema.Names()))
	case in.Target.Schema[i].Role == types.HeaderRole:
		refuse(name, "cannot insert into the header column %s", name)
	default:
		in.Row[i] = assigned(e, in.Target.Schema[i], env)
	}
}

func (in *Insertion) checkKey(at syntax.Node) {
	for i, column := range in.Target.Schema {
		if in.Target.IsTable() && column.Role == types.KeyRole && in.Row[i].IsNull() {
			refuse(at, "a row of %s needs a value for its primary key %s", in.Target, syntax.QuoteName(column.Name))
		}
	}
}

// assigned computes a constant expression as the value of a column.
func assigned(e syntax.Expr, column types.Column, env Env) types.Value {
	c := constantCompiler(env)
	c.onFailure = func(err error) { refuse(e, "%v", err) }
	x := c.compile(e)
	conversion := convert(x.typ, column.Type, assignScalar)
	if conversion == nil {
		refuse(e, "%s is %s, but this is %s", syntax.QuoteName(column.Name), column.Type, x.typ)
	}
	v, err := conversion.apply(c.evaluator(x)(nil))
	if err != nil {
		refuse(e, "%v", err)
	}
	return v
}

// assignScalar is the rule of INSERT: a number may widen, and text may be a
// time or base64. Nothing is rounded to fit a DECIMAL.
func assignScalar(from, to types.Type) conversion {
	switch {
	case from.Kind.Numeric() && from.Kind <= types.Decimal && to.Kind == types.Decimal:
		return func(v types.Value) (types.Value, error) {
			d, _ := asDecimal(v) // Only a DOUBLE can fail.
			return exactDecimal(d, to)
		}
	case from.Kind.Numeric() && to.Kind.Numeric() && from.Kind < to.Kind,
		from.Kind == types.String && (to.Kind.Temporal() || to.Kind == types.Bytes):
		return castScalar(from, to)
	default:
		return nil
	}
}
