package ksql

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// TypedValue binds a value of any type, nested ones too. The expression has exactly that type.
func TypedValue(v types.Value, t types.Type) Expr {
	if err := wire.CheckValue(v, t); err != nil {
		return Expr{err: err}
	}
	return typed(v, t)
}

func typed(v types.Value, t types.Type) Expr {
	switch v.Kind() {
	case types.Array:
		return array(v.Elems(), *t.Elem)
	case types.Map:
		return mapOf(v.Entries(), t)
	case types.Struct:
		return structOf(v.Fields(), t)
	case types.Null, types.Bigint, types.Decimal: // A literal has the narrowest type that holds it.
		e := scalar(v)
		return Expr{node: cast(e.node, t), plain: e.node, err: e.err}
	default:
		return scalar(v)
	}
}

func scalar(v types.Value) Expr {
	switch kind := v.Kind(); {
	case kind == types.String:
		return text(v.Text())
	case kind == types.Bytes:
		return Call("TO_BYTES", v.String(), "base64")
	case kind == types.Double:
		return double(v)
	case kind.Temporal():
		return temporal(v)
	case kind == types.Decimal && v.Decimal().Form != apd.Finite:
		return Expr{err: fmt.Errorf("a DECIMAL cannot be %s", v.Decimal())}
	default:
		return Expr{node: literal(v)}
	}
}

// text cuts a string inside each ${, which a session or a notebook would fill in as a variable.
func text(s string) Expr {
	if !utf8.ValidString(s) {
		return Expr{err: fmt.Errorf("%.60q is not UTF-8, as a STRING must be", s)}
	}
	var parts []syntax.Expr
	for cut := strings.Index(s, "${"); cut >= 0; cut = strings.Index(s, "${") {
		parts, s = append(parts, literal(types.NewString(s[:cut+1]))), s[cut+1:]
	}
	if parts = append(parts, literal(types.NewString(s))); len(parts) == 1 {
		return Expr{node: parts[0]}
	}
	return Expr{node: call("CONCAT", parts...)}
}

func double(v types.Value) Expr {
	if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && math.Signbit(f) {
		return Expr{node: cast(literal(types.NewString(v.String())), types.Of(types.Double))}
	}
	e := Expr{node: literal(v)}
	if digits, err := types.ParseDecimal(v.String()); err == nil && !strings.Contains(v.String(), "E") {
		e.plain = literal(types.NewDecimal(digits))
	}
	return e
}

// temporal spells a time as text, unless its year is one that text cannot have.
func temporal(v types.Value) Expr {
	parse, fromNumber := types.ParseTime, ""
	if v.Kind() == types.Date {
		parse, fromNumber = types.ParseDate, "FROM_DAYS"
	} else if v.Kind() == types.Timestamp {
		parse, fromNumber = types.ParseTimestamp, "FROM_UNIXTIME"
	}
	switch back, err := parse(v.String()); {
	case err == nil && back == v.Int():
		plain := literal(types.NewString(v.String()))
		return Expr{node: cast(plain, types.Of(v.Kind())), plain: plain}
	case fromNumber == "":
		return Expr{err: fmt.Errorf("%d ms is not a time of day", v.Int())}
	default:
		return Call(fromNumber, v.Int())
	}
}

// array makes an empty ARRAY by filtering, as the constructor needs an element.
func array(elems []types.Value, elem types.Type) Expr {
	if len(elems) == 0 {
		return Raw("FILTER(?, x => FALSE)", array([]types.Value{{}}, elem))
	}
	parts := make([]Expr, len(elems))
	for i, v := range elems {
		parts[i] = typed(v, elem)
	}
	return built(&syntax.ArrayOf{Elems: nodes(parts)}, parts...)
}

func mapOf(entries []types.Entry, t types.Type) Expr {
	if len(entries) == 0 {
		return Raw("FILTER(MAP(? := ?), (k, v) => FALSE)", anyOf(*t.Key), typed(types.Value{}, *t.Elem))
	}
	node := &syntax.MapOf{}
	var parts []Expr
	for _, entry := range entries {
		key, value := typed(entry.Key, *t.Key), typed(entry.Value, *t.Elem)
		node.Entries, parts = append(node.Entries, syntax.Pair{First: key.node, Second: value.node}), append(parts, key, value)
	}
	return built(node, parts...)
}

// anyOf is some key of a type.
func anyOf(t types.Type) Expr {
	if t.Kind == types.String {
		return text("")
	}
	return typed(types.Value{}, t)
}

func structOf(fields []types.Value, t types.Type) Expr {
	parts, names := make([]Expr, len(fields)), make([]syntax.Name, len(fields))
	for i, field := range t.Fields {
		parts[i], names[i].Text = typed(fields[i], field.Type), field.Name
	}
	return built(&syntax.StructOf{Names: names, Values: nodes(parts)}, parts...)
}

func literal(v types.Value) *syntax.Literal { return &syntax.Literal{Value: v} }

func cast(e syntax.Expr, to types.Type) syntax.Expr { return &syntax.Cast{X: e, Type: written(to)} }

func written(t types.Type) *syntax.Type {
	w := &syntax.Type{Kind: t.Kind, Precision: t.Precision, Scale: t.Scale}
	if t.Key != nil {
		w.Key = written(*t.Key)
	}
	if t.Elem != nil {
		w.Elem = written(*t.Elem)
	}
	for _, field := range t.Fields {
		w.Fields = append(w.Fields, &syntax.ColumnDef{Name: syntax.Name{Text: field.Name}, Type: written(field.Type)})
	}
	return w
}
