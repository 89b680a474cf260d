package restapi

import (
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

func listFunctions() *ksql.FunctionList {
	return &ksql.FunctionList{Functions: mapList(functions.All(), func(f *functions.Function) ksql.Function {
		return ksql.Function{Name: f.Name, Type: string(f.Kind), Category: f.Category}
	})}
}

func describeFunction(name syntax.Name) (ksql.Entity, error) {
	f, err := plan.Function(name)
	if err != nil {
		return nil, err
	}
	return &ksql.FunctionDescription{
		Name: f.Name, Type: string(f.Kind), Description: f.Doc, Path: "internal",
		Overloads: mapList(f.Overloads, describeOverload),
	}, nil
}

func describeOverload(o functions.Overload) ksql.FunctionOverload {
	d := ksql.FunctionOverload{ReturnType: o.Returns.String()}
	for _, p := range o.Params {
		d.Arguments = append(d.Arguments, ksql.FunctionArgument{Name: p.Name, Type: p.Type.String(), IsVariadic: p.Variadic})
		d.ArgumentTypes = append(d.ArgumentTypes, p.Type.String())
	}
	return d
}
