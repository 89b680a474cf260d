package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

// maxInferredTypes stops a short schema that uses its records again and again
// from growing into a huge type.
const maxInferredTypes = 100_000

var (
	errRecursive   = errors.New("a record holds itself, which no SQL type can: list the columns that you need")
	errTooManyUses = fmt.Errorf("it has more than %d fields in all: list the columns that you need", maxInferredTypes)
)

// Infer returns the SQL type for a node. Fields that SQL has no type for are
// left out, and a MAP's keys are always STRING. With fold, names are put in
// upper case.
func Infer(n *Node, fold bool) (types.Type, error) {
	in := inference{fold: fold}
	t, err := in.typeOf(n)
	if err == nil && t.Kind == types.Null {
		err = errors.New("SQL has no type for it")
	}
	return t, err
}

type inference struct {
	fold  bool
	path  []*Node
	count int
}

func (in *inference) typeOf(n *Node) (types.Type, error) {
	if slices.Contains(in.path, n) {
		return types.Type{}, errRecursive
	}
	if in.count++; in.count > maxInferredTypes {
		return types.Type{}, errTooManyUses
	}
	in.path = append(in.path, n)
	defer func() { in.path = in.path[:len(in.path)-1] }()
	switch n.Kind {
	case types.Struct:
		return in.structOf(n)
	case types.Array, types.Map:
		return in.collectionOf(n)
	default:
		return n.scalarType(), nil
	}
}

func (in *inference) collectionOf(n *Node) (types.Type, error) {
	elem, err := in.typeOf(n.Elem)
	switch {
	case err != nil || elem.Kind == types.Null:
		return types.Type{}, err
	case n.Kind == types.Array:
		return types.ArrayOf(elem), nil
	case readsAs(n.Key.Kind, types.String):
		return types.MapOf(types.Of(types.String), elem), nil
	default:
		return types.Type{}, nil
	}
}

func (in *inference) structOf(n *Node) (types.Type, error) {
	t := types.StructOf()
	taken := map[string]string{}
	for _, f := range n.Fields {
		fieldType, err := in.typeOf(f.Type)
		if err != nil {
			return t, err
		}
		if fieldType.Kind == types.Null {
			continue
		}
		name := f.Name
		if in.fold {
			name = strings.ToUpper(name)
		}
		if other, ok := taken[name]; ok {
			return t, fmt.Errorf("fields %s and %s would both be named %s: give a schema id to keep their letter case", other, f.Name, name)
		}
		taken[name] = f.Name
		t.Fields = append(t.Fields, types.Field{Name: name, Type: fieldType})
	}
	return t, nil
}

func (n *Node) scalarType() types.Type {
	return types.Type{Kind: n.Kind, Precision: n.Precision, Scale: n.Scale}
}
