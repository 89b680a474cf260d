package jsonschema

import (
	"cmp"
	"strconv"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

var logicalKinds = map[string]types.Kind{
	connectPrefix + "Date":      types.Date,
	connectPrefix + "Time":      types.Time,
	connectPrefix + "Timestamp": types.Timestamp,
}

func scalarShape(name string, e *element) shape.Node {
	title, connectType := e.get("title").text(), e.get("connect.type").text()
	switch {
	case name == "boolean":
		return shape.Node{Kind: types.Boolean}
	case name == "string" && connectType == "bytes":
		return shape.Node{Kind: types.Bytes}
	case name == "string":
		return shape.Node{Kind: types.String}
	case name != "integer" && name != "number":
		return shape.Node{}
	case title == connectPrefix+"Decimal":
		precision, _ := e.get("connect.parameters").get("connect.decimal.precision").number()
		scale, _ := e.get("connect.parameters").get("scale").number()
		return shape.Node{Kind: types.Decimal, Precision: cmp.Or(precision, shape.DefaultPrecision), Scale: scale}
	case logicalKinds[title] != types.Null:
		return shape.Node{Kind: logicalKinds[title]}
	case connectType == "int8" || connectType == "int16" || connectType == "int32":
		return shape.Node{Kind: types.Integer, Narrow: connectType != "int32"}
	case connectType == "int64" || name == "integer":
		return shape.Node{Kind: types.Bigint}
	default:
		return shape.Node{Kind: types.Double, Narrow: connectType == "float32"}
	}
}

// readScalar takes only what the type's own writer gives, but for a whole number with a point.
func (n *node) readScalar(raw jx.Raw) (types.Value, error) {
	kind := n.scalar.Kind
	switch found := raw.Type(); {
	case found == jx.Bool && kind == types.Boolean:
		return types.NewBoolean(raw[0] == 't'), nil
	case found == jx.String && (kind == types.String || kind == types.Bytes || kind == types.Double):
		return n.readQuoted(raw)
	case found != jx.Number || !kind.Numeric() && !kind.Temporal():
	case kind == types.Double:
		return n.readDouble(raw), nil
	case kind == types.Decimal:
		if d, ok := scalar.ParseNumber(raw); ok {
			return types.NewDecimal(d), nil
		}
	default:
		if v, ok := readWhole(raw, kind); ok {
			return v, nil
		}
	}
	return types.Value{}, n.mismatch(raw)
}

func (n *node) readQuoted(raw jx.Raw) (types.Value, error) {
	text, err := scalar.UnquoteJSON(raw)
	switch word := string(text); {
	case err != nil || n.scalar.Kind == types.String:
		return types.NewString(string(text)), err
	case n.scalar.Kind == types.Double && word != "NaN" && word != "Infinity" && word != "-Infinity":
		return types.Value{}, n.mismatch(raw)
	default:
		return scalar.Parse(text, &n.scalar)
	}
}

func (n *node) readDouble(raw jx.Raw) types.Value {
	bits := 64
	if n.shape.Narrow {
		bits = 32
	}
	f, _ := strconv.ParseFloat(string(raw), bits) // Out of range, it is infinite, as in Java.
	return types.NewDouble(f)
}

func readWhole(raw jx.Raw, kind types.Kind) (v types.Value, ok bool) {
	i, err := strconv.ParseInt(string(raw), 10, 64)
	if err != nil {
		if v, ok = scalar.ParseDecimal(raw, new(types.DecimalOf(19, 0))); !ok {
			return v, false
		}
		i, err = v.Decimal().Int64()
	}
	v, ok = scalar.Whole(i, kind)
	return v, ok && err == nil
}
