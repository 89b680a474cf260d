package sources

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist/layout"
	"ksqlworkbench/ksql/types"
)

// maxFilters and maxValues bound a form's conditions, and the values of one of them.
const (
	maxFilters = 50
	maxValues  = 1000
)

// A Form is a query as the page's form has it. Fields are named by their Ref, and values are as they were typed.
type Form struct {
	// Columns is empty for all of them. A Summary has its own.
	Columns []string `json:"columns"`
	Filters []Filter `json:"filters"`
	Summary *Summary `json:"summary"`
	// Push is implied by a Summary.
	Push  bool `json:"push"`
	Limit *int `json:"limit"`
}

// A Filter is one condition. A row must meet them all.
type Filter struct {
	Field    string   `json:"field"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

// Query returns the KSQL for a form, laid out for reading. An error is the user's to mend.
// A time with no offset is read in zone.
func (s *Source) Query(form Form, zone *time.Location) (string, error) {
	if len(form.Filters) > maxFilters || len(form.Columns) > len(s.Fields) {
		return "", fmt.Errorf("a form has at most %d filters, and each column once", maxFilters)
	}
	d := draft{source: s, zone: zone, query: ksql.From(s.Name)}
	for _, filter := range form.Filters {
		d.query = d.query.Where(d.condition(d.field(filter.Field), filter))
	}
	switch {
	case form.Summary != nil:
		d.summarise(*form.Summary)
	case form.Push:
		d.query = d.query.Select(d.fields(form.Columns)...).EmitChanges()
	case s.NoPull != "":
		return "", errors.New("this table cannot be pulled from")
	default:
		d.query = d.query.Select(d.fields(form.Columns)...)
	}
	if form.Limit != nil {
		d.query = d.query.Limit(*form.Limit)
	}
	if d.err != nil {
		return "", d.err
	}
	if err := try(s.planned, d.query); err != nil {
		return "", err
	}
	sql, _ := layout.Format(d.query.String())
	return sql, nil
}

// draft is a query on its way, with the first mistake in its form.
type draft struct {
	source *Source
	zone   *time.Location
	query  ksql.Query
	err    error
}

func (d *draft) refuse(format string, args ...any) ksql.Expr {
	d.err = cmp.Or(d.err, fmt.Errorf(format, args...))
	return ksql.Expr{}
}

func (d *draft) field(ref string) Field {
	i := slices.IndexFunc(d.source.Fields, func(f Field) bool { return f.Offer != nil && f.Ref == ref })
	if i < 0 {
		return Field{Offer: &Offer{}, expr: d.refuse("%s has no column %s", d.source.planned, ref)}
	}
	return d.source.Fields[i]
}

func (d *draft) fields(refs []string) []ksql.Expr {
	exprs := make([]ksql.Expr, len(refs))
	for i, ref := range refs {
		exprs[i] = d.field(ref).expr
	}
	return exprs
}

func (d *draft) condition(field Field, filter Filter) ksql.Expr {
	i := slices.IndexFunc(field.Operators, func(op Operator) bool { return op.Name == filter.Operator })
	if i < 0 {
		return d.refuse("%s cannot be filtered with “%s”", field.Ref, filter.Operator)
	}
	op, given := field.Operators[i], len(filter.Values)
	switch {
	case given > maxValues:
		return d.refuse("the list for %s has %d values, and the limit is %d", field.Ref, given, maxValues)
	case op.Takes == many && given == 0, op.Takes != many && given != op.Takes:
		return d.refuse("%s needs a value", field.Ref)
	}
	values := make([]types.Value, given)
	for i, text := range filter.Values {
		var err error
		if values[i], err = parseValue(text, operandType(field.typ), d.zone); err != nil {
			return d.refuse("%s: %w", field.Ref, err)
		}
		if values[i].IsNull() {
			return d.refuse("%s needs a value", field.Ref)
		}
	}
	return op.apply(field.expr, values)
}
