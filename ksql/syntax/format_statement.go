package syntax

import (
	"strings"

	"ksqlworkbench/ksql/types"
)

func (p *printer) statement(s Statement) {
	switch s := s.(type) {
	case *Select:
		p.query(s)
	case *CreateSource:
		p.createSource(s)
	case *AlterSource:
		p.write("ALTER ", s.Type, " ", s.Name)
		for i, def := range s.Add {
			p.writeIf(i > 0, ",")
			p.write(" ADD COLUMN ", def)
		}
	case *DropSource:
		p.write("DROP ", s.Type, when(s.IfExists, " IF EXISTS"), " ", s.Name, when(s.DeleteTopic, " DELETE TOPIC"))
	case *CreateType:
		p.write("CREATE TYPE", when(s.IfNotExists, " IF NOT EXISTS"), " ", s.Name, " AS ", s.Type)
	case *DropType:
		p.write("DROP TYPE", when(s.IfExists, " IF EXISTS"), " ", s.Name)
	case *CreateConnector:
		p.write("CREATE ", when(s.Sink, "SINK"), when(!s.Sink, "SOURCE"), " CONNECTOR", when(s.IfNotExists, " IF NOT EXISTS"), " ", s.Name)
		p.with(s.With)
	case *DropConnector:
		p.write("DROP CONNECTOR", when(s.IfExists, " IF EXISTS"), " ", s.Name)
	case *InsertValues:
		p.write("INSERT INTO ", s.Target)
		if len(s.Columns) > 0 {
			writeList(p, " (", s.Columns, ")")
		}
		p.values(" VALUES (", s.Values, ")")
	case *InsertSelect:
		p.write("INSERT INTO ", s.Target)
		p.with(s.With)
		p.write(" ", s.Select)
	case *ControlQuery:
		p.write(s.Action, " ", when(s.All, "ALL"))
		p.writeIf(!s.All, s.ID)
	case *AlterSystem:
		p.write("ALTER SYSTEM ", QuoteString(s.Name), " = ", QuoteString(s.Value))
	case *Set:
		p.write("SET ", QuoteString(s.Name), " = ", QuoteString(s.Value))
	case *Unset:
		p.write("UNSET ", QuoteString(s.Name))
	case *Define:
		p.write("DEFINE ", s.Name, " = ", QuoteString(s.Value))
	case *Undefine:
		p.write("UNDEFINE ", s.Name)
	default:
		p.readingStatement(s)
	}
}

func (p *printer) readingStatement(s Statement) {
	switch s := s.(type) {
	case *ShowList:
		p.write("SHOW ", s.Subject, when(s.Extended, " EXTENDED"))
	case *DescribeSource:
		if s.Name.Text == "TABLES" || s.Name.Text == "FUNCTION" {
			p.write("DESCRIBE `", s.Name, "`")
		} else {
			p.write("DESCRIBE ", s.Name)
		}
		p.writeIf(s.Extended, " EXTENDED")
	case *DescribeSources:
		p.write("DESCRIBE ", s.Type, "S", when(s.Extended, " EXTENDED"))
	case *DescribeFunction:
		p.write("DESCRIBE FUNCTION ", s.Name)
	case *DescribeConnector:
		p.write("DESCRIBE CONNECTOR ", s.Name)
	case *Explain:
		p.write("EXPLAIN ")
		p.writeIf(s.Statement != nil, s.Statement)
		p.writeIf(s.Statement == nil, s.QueryID)
	case *PrintTopic:
		p.write("PRINT ", QuoteString(s.Topic.Text), when(s.FromBeginning, " FROM BEGINNING"))
		p.writeIf(s.Interval != nil, " INTERVAL ", s.Interval)
		p.writeIf(s.Limit != nil, " LIMIT ", s.Limit)
	case *AssertTopic:
		p.write("ASSERT", when(s.NotExists, " NOT EXISTS"), " TOPIC ", QuoteString(s.Topic.Text))
		p.with(s.With)
		p.writeIf(s.Timeout != nil, " TIMEOUT ", s.Timeout)
	case *AssertSchema:
		p.write("ASSERT", when(s.NotExists, " NOT EXISTS"), " SCHEMA")
		p.writeIf(s.Subject.Text != "", " SUBJECT ", QuoteString(s.Subject.Text))
		p.writeIf(s.ID != nil, " ID ", s.ID)
		p.writeIf(s.Timeout != nil, " TIMEOUT ", s.Timeout)
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (p *printer) createSource(s *CreateSource) {
	p.write("CREATE ", when(s.OrReplace, "OR REPLACE "), when(s.ReadOnly, "SOURCE "), s.Type)
	p.write(when(s.IfNotExists, " IF NOT EXISTS"), " ", s.Name)
	if len(s.Columns) > 0 {
		writeList(p, " (", s.Columns, ")")
	}
	p.with(s.With)
	p.writeIf(s.As != nil, " AS ", s.As)
}

func (p *printer) with(properties []*Property) {
	if len(properties) > 0 {
		writeList(p, " WITH (", properties, ")")
	}
}

func (p *printer) query(q *Select) {
	writeList(p, "SELECT ", q.Items, " FROM ")
	p.write(q.From)
	for _, join := range q.Joins {
		p.write(" ", join.Type, " JOIN ", join.Right)
		p.writeIf(join.Within != nil, " ", join.Within)
		p.write(" ON ", join.On)
	}
	p.writeIf(q.Window != nil, " ", q.Window)
	p.writeIf(q.Where != nil, " WHERE ", q.Where)
	if len(q.GroupBy) > 0 {
		p.values(" GROUP BY ", q.GroupBy, "")
	}
	if len(q.PartitionBy) > 0 {
		p.values(" PARTITION BY ", q.PartitionBy, "")
	}
	p.writeIf(q.Having != nil, " HAVING ", q.Having)
	p.writeIf(q.Emit != "", " EMIT ", q.Emit)
	p.writeIf(q.Limit != nil, " LIMIT ", q.Limit)
}

// clause prints the nodes that are neither statements nor expressions.
func (p *printer) clause(n Node) {
	switch n := n.(type) {
	case *SelectItem:
		p.writeIf(n.Source.Text != "", n.Source, ".")
		p.writeIf(n.Expr != nil, n.Expr, when(n.Star, "->"))
		p.writeIf(n.Star, "*")
		p.writeIf(n.Alias.Text != "", " AS ", n.Alias)
	case *Relation:
		p.write(n.Source)
		p.writeIf(n.Alias.Text != "", " AS ", n.Alias)
	case *Within:
		p.writeIf(n.Before == n.After, "WITHIN ", n.Before)
		p.writeIf(n.Before != n.After, "WITHIN (", n.Before, ", ", n.After, ")")
		p.writeIf(n.Grace != nil, " GRACE PERIOD ", n.Grace)
	case *Window:
		p.write("WINDOW ", n.Type, " (", when(n.Type != Session, "SIZE "), n.Size)
		p.writeIf(n.Advance != nil, ", ADVANCE BY ", n.Advance)
		p.writeIf(n.Retention != nil, ", RETENTION ", n.Retention)
		p.writeIf(n.Grace != nil, ", GRACE PERIOD ", n.Grace)
		p.write(")")
	case *Duration:
		p.write(n.Count, " ", strings.TrimSuffix(n.Unit, when(n.Count == 1, "S")))
	case *ColumnDef:
		p.write(n.Name, " ", n.Type, when(n.Constraint != "", " "), n.Constraint)
		p.writeIf(n.Constraint == OneHeader, "(", QuoteString(n.HeaderKey), ")")
	case *Property:
		p.propertyName(n.Name.Text)
		p.write("=", n.Value)
	case *Type:
		p.typeName(n)
	}
}

func (p *printer) propertyName(name string) {
	if QuoteName(name) == name {
		p.write(name)
	} else {
		p.write(QuoteString(name))
	}
}

func (p *printer) typeName(t *Type) {
	switch t.Kind {
	case types.Null:
		p.write(QuoteName(t.Custom))
	case types.Decimal:
		p.write(types.DecimalOf(t.Precision, t.Scale))
	case types.Array:
		p.write("ARRAY<", t.Elem, ">")
	case types.Map:
		p.write("MAP<", t.Key, ", ", t.Elem, ">")
	case types.Struct:
		writeList(p, "STRUCT<", t.Fields, ">")
	default:
		p.write(t.Kind)
	}
}
