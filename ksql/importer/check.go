package importer

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/types"
)

const (
	// maxFaults is how many faults a Refusal lists, and maxBadRows how many rows it counts.
	maxFaults  = 10
	maxBadRows = 1000
)

var errEnough = errors.New("enough rows are bad")

// A Refusal says why a file cannot be imported. Nothing has been written.
type Refusal struct {
	// Faults are the first ten.
	Faults []*Fault `json:"faults"`
	// BadRows counts up to 1,000, where the check ends.
	BadRows int `json:"badRows"`
}

func (r *Refusal) Error() string { return r.Faults[0].Error() }

// Summary is a sentence to go with the faults.
func (r *Refusal) Summary() string {
	switch r.BadRows {
	case 0:
		return "Nothing was written."
	case maxBadRows:
		return "Nothing was written, as at least " + Counted(r.BadRows, "row") + " cannot be read."
	default:
		return "Nothing was written, as " + Counted(r.BadRows, "row") + " cannot be read."
	}
}

// add asks each question once, however many rows raise it.
func (r *Refusal) add(f *Fault) {
	asked := len(f.Fixes) > 0 && f.Line > 0 && slices.ContainsFunc(r.Faults, func(g *Fault) bool { return slices.Equal(f.Fixes, g.Fixes) })
	if !asked && len(r.Faults) < maxFaults {
		r.Faults = append(r.Faults, f)
	}
}

// Check reads the whole file, and writes nothing. If the file or the options are at
// fault, the error is a [*Refusal]. Ending ctx gives [ErrStopped].
func (im Import) Check(ctx context.Context) (*Plan, error) {
	p, err := im.prepare(ctx, 0)
	if err == nil && len(p.refusal.Faults) == 0 {
		err = p.check(ctx, nil)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ErrStopped
	case err != nil:
		return nil, err
	case len(p.refusal.Faults) > 0:
		return nil, &p.refusal
	}
	return p, nil
}

// check is the second reading of the file. It shows each record to see, unless that is nil.
func (p *Plan) check(ctx context.Context, see func(*records.Record)) error {
	file, err := p.open(Checking)
	if err != nil {
		return p.gather(err)
	}
	row := make([]types.Value, len(p.from))
	err = file.each(ctx, func(record *records.Record) error {
		if see != nil {
			see(record)
		}
		_, f := p.convert(record, row)
		if f == nil {
			p.nullKeys = p.nullKeys || p.lacksKey(row)
			return nil
		}
		if len(f.Fixes) == 0 && !p.sharedLines {
			f = f.Or("skip", strconv.Itoa(f.Line), "Leave it out")
		}
		p.refusal.add(f)
		if p.refusal.BadRows++; p.refusal.BadRows == maxBadRows {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return p.gather(err)
}

func (p *Plan) lacksKey(row []types.Value) bool {
	for i := range row {
		if p.Target.Columns[i].Role == types.KeyRole && row[i].IsNull() {
			return true
		}
	}
	return false
}

// convert fills row with a record's values, and returns its ROWTIME as a BIGINT, or NULL.
func (p *Plan) convert(record *records.Record, row []types.Value) (rowTime types.Value, _ *Fault) {
	if record.Err != nil {
		return rowTime, place(record.Err, record, "")
	}
	var err error
	for i, c := range p.from {
		if c == nil {
			continue
		}
		if row[i], err = p.value(c, record.Cell(c.index)); err != nil {
			return rowTime, place(err, record, c.name)
		}
	}
	if c := p.rowTime; c != nil {
		if rowTime, err = millis(c.conventions, record.Cell(c.index)); err != nil {
			return rowTime, place(err, record, c.name)
		}
	}
	return rowTime, nil
}

func place(err error, record *records.Record, column string) *Fault {
	f := fault.Of(err)
	f.Line, f.Row, f.Column = record.Line, record.Row, column
	return f
}

// value reads a cell for the target's column.
func (p *Plan) value(c *column, cell records.Cell) (types.Value, error) {
	into := &p.Target.Columns[c.into]
	if into.Name == p.Target.Timestamp && into.Type.Kind == types.Bigint {
		conventions := c.conventions
		if conventions.Epoch == "" {
			conventions.Epoch = spelling.Millis // as ksqlDB reads such a column
		}
		return millis(conventions, cell)
	}
	v, err := parse(&c.conventions, cell, into.Type)
	if err != nil {
		return v, err
	}
	return v, p.Target.checkValue(into, v)
}

// millis reads a row's time as a BIGINT.
func millis(conventions spelling.Conventions, cell records.Cell) (types.Value, error) {
	v, err := parse(&conventions, cell, types.Of(types.Timestamp))
	if err != nil {
		return v, err
	}
	return types.NewBigint(v.Int()), checkRowTime(v)
}

func parse(conventions *spelling.Conventions, cell records.Cell, t types.Type) (types.Value, error) {
	switch cell.Kind {
	case records.Text:
		return conventions.Parse(cell.Text, t)
	case records.JSON:
		return conventions.ParseJSON(cell.Text, t)
	default:
		return types.Value{}, nil
	}
}
