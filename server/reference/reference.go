// Package reference describes the functions that a connection has, with
// examples that can be run on it.
package reference

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
)

// maxDescribed is how many of a server's own functions are described. The rest are only named.
const maxDescribed = 500

// Reference is every function of a connection.
type Reference struct {
	Functions []Entry `json:"functions"`
	Stream    Stream  `json:"stream"`
	// Faults say why a file of local functions is not in use.
	Faults []string `json:"faults,omitempty"`
}

// An Entry is one function.
type Entry struct {
	Name string `json:"name"`
	// Kind is SCALAR, AGGREGATE or TABLE.
	Kind     string `json:"kind"`
	Category string `json:"category"`
	// Own marks a function that is not built in, and Local one of those that is in the workspace's functions folder.
	Own        bool               `json:"own,omitempty"`
	Local      bool               `json:"local,omitempty"`
	Doc        string             `json:"doc,omitempty"`
	Signatures []assist.Signature `json:"signatures,omitempty"`
	// Facts and Remarks are what a server says of its own function, and of that one's overloads and parameters.
	Facts    []assist.Fact `json:"facts,omitempty"`
	Remarks  []assist.Fact `json:"remarks,omitempty"`
	Examples []Example     `json:"examples,omitempty"`
}

// Builtin is the reference for a connection that does not say what it has.
func Builtin() Reference {
	r := Reference{Stream: exampleStream}
	for _, f := range functions.All() {
		r.Functions = append(r.Functions, builtinEntry(f))
	}
	return r
}

// Read asks a connection for its functions. They are ordered by name.
func Read(ctx context.Context, client *ksql.Client) (Reference, error) {
	entities, err := client.Execute(ctx, "SHOW FUNCTIONS;\nSHOW STREAMS;")
	if err != nil {
		return Reference{}, err
	}
	r := Reference{Functions: []Entry{}, Stream: exampleStream}
	for _, entity := range entities {
		switch list := entity.(type) {
		case *ksql.FunctionList:
			for _, f := range list.Functions {
				r.Functions = append(r.Functions, entryOf(f))
			}
			for _, warning := range list.Warnings {
				r.Faults = append(r.Faults, warning.Message)
			}
		case *ksql.StreamList:
			r.Stream.Exists = slices.ContainsFunc(list.Streams, func(s ksql.Source) bool { return s.Name == r.Stream.Name })
		}
	}
	slices.SortFunc(r.Functions, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	r.describeOwn(ctx, client)
	return r, nil
}

func entryOf(listed ksql.Function) Entry {
	if f, ok := functions.Lookup(listed.Name); ok {
		return builtinEntry(f)
	}
	entry := Entry{Name: strings.ToUpper(listed.Name), Kind: listed.Type, Category: "This server's own", Own: true}
	if listed.Category == functions.LocalCategory {
		entry.Category, entry.Local = "Local", true
	}
	return entry
}

func builtinEntry(f *functions.Function) Entry {
	entry := Entry{Name: f.Name, Kind: string(f.Kind), Category: f.Heading(), Doc: f.Doc, Signatures: assist.Signatures(f)}
	for _, e := range f.Examples {
		entry.Examples = append(entry.Examples, builtinExample(f.Kind, e))
	}
	return entry
}

// describeOwn asks in one request. If that is refused, the functions keep their names.
func (r Reference) describeOwn(ctx context.Context, client *ksql.Client) {
	own, script := map[string]*Entry{}, strings.Builder{}
	for i := range r.Functions {
		if entry := &r.Functions[i]; entry.Own && len(own) < maxDescribed {
			own[entry.Name] = entry
			script.WriteString("DESCRIBE FUNCTION " + syntax.QuoteName(entry.Name) + ";\n")
		}
	}
	if len(own) == 0 {
		return
	}
	entities, _ := client.Execute(ctx, strings.TrimSpace(script.String()))
	for _, entity := range entities {
		if d, ok := entity.(*ksql.FunctionDescription); ok && own[strings.ToUpper(d.Name)] != nil {
			own[strings.ToUpper(d.Name)].describe(d)
		}
	}
}

func (e *Entry) describe(d *ksql.FunctionDescription) {
	help := assist.DescribedHelp(d)
	e.Doc, e.Signatures, e.Facts = help.Doc, help.Signatures, help.Facts
	if d.Path != "" {
		e.Facts = append(e.Facts, assist.Fact{Label: "From", Value: d.Path})
	}
	for _, o := range d.Overloads {
		if o.Description != d.Description {
			e.remark(e.Name+"("+strings.Join(o.ArgumentTypes, ", ")+")", o.Description)
		}
		for _, arg := range o.Arguments {
			e.remark(cmp.Or(arg.Name, arg.Type), arg.Description)
		}
	}
	if len(d.Overloads) > 0 {
		e.Examples = []Example{ownExample(e.Name, functions.Kind(e.Kind), d.Overloads[0])}
	}
}

func (e *Entry) remark(label, text string) {
	if remark := (assist.Fact{Label: label, Value: text}); text != "" && !slices.Contains(e.Remarks, remark) {
		e.Remarks = append(e.Remarks, remark)
	}
}
