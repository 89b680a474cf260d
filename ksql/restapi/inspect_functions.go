package restapi

import (
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

func (a *api) listFunctions() *ksql.FunctionList {
	library := a.engine.Functions()
	list := &ksql.FunctionList{Functions: mapList(library.All(), func(f *functions.Function) ksql.Function {
		return ksql.Function{Name: f.Name, Type: string(f.Kind), Category: f.Category}
	})}
	list.Warnings = mapList(library.Faults(), func(f functions.Fault) ksql.Warning { return ksql.Warning{Message: f.Message} })
	return list
}

func (a *api) describeFunction(name syntax.Name) (ksql.Entity, error) {
	f, err := plan.Env{Functions: a.engine.Functions()}.Function(name)
	if err != nil {
		return nil, err
	}
	path := "internal"
	if local := f.Overloads[0].Local; local != nil {
		path = local.Path
	}
	return &ksql.FunctionDescription{
		Name: f.Name, Type: string(f.Kind), Description: f.Doc, Path: path,
		Overloads: mapList(f.Overloads, describeOverload),
	}, nil
}

func describeOverload(o functions.Overload) ksql.FunctionOverload {
	d := ksql.FunctionOverload{ReturnType: o.Returns.String()}
	if o.Local != nil {
		d.Description = o.Local.Doc
	}
	for _, p := range o.Params {
		d.Arguments = append(d.Arguments, ksql.FunctionArgument{Name: p.Name, Type: p.Type.String(), IsVariadic: p.Variadic})
		d.ArgumentTypes = append(d.ArgumentTypes, p.Type.String())
	}
	return d
}
