package protobuf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"ksqlworkbench/ksql/types"
)

// The ways for a field to tell NULL from zero.
const (
	Optional = "OPTIONAL"
	Wrapper  = "WRAPPER"
)

var scalarNames = map[types.Kind]struct{ plain, wrapper string }{
	types.Boolean: {"bool", "BoolValue"},
	types.Integer: {"int32", "Int32Value"},
	types.Bigint:  {"int64", "Int64Value"},
	types.Double:  {"double", "DoubleValue"},
	types.String:  {"string", "StringValue"},
	types.Bytes:   {"bytes", "BytesValue"},
}

const decimalOption = ` [(confluent.field_meta) = {
  params: [
    {
      value: "%d",
      key: "precision"
    },
    {
      value: "%d",
      key: "scale"
    }
  ]
}]`

// Derive returns the .proto text that ksqlDB registers for some fields, to the
// byte. The full name and the nullable representation may be empty.
func Derive(fields []types.Field, fullName, nullable string) (string, error) {
	d := deriver{nullable: nullable}
	name := protoreflect.FullName(fullName)
	if fullName == "" {
		name = protoreflect.FullName(d.nextName())
	} else if !name.IsValid() {
		return "", fmt.Errorf("%q cannot name a Protobuf message: give a schema full name made of letters, digits, dots and _", fullName)
	}
	root := d.message(string(name.Name()), fields)

	text := "syntax = \"proto3\";\n"
	if name.Parent() != "" {
		text += fmt.Sprintf("package %s;\n", name.Parent())
	}
	if len(d.imports) > 0 {
		text += "\nimport \"" + strings.Join(d.imports, "\";\nimport \"") + "\";\n"
	}
	return text + "\n" + root, d.err
}

type deriver struct {
	nullable string
	named    int
	imports  []string
	err      error
}

func (d *deriver) nextName() string {
	d.named++
	return fmt.Sprint("ConnectDefault", d.named)
}

func (d *deriver) message(name string, fields []types.Field) string {
	if len(fields) == 0 {
		return "message " + name + " {}\n"
	}
	var body, nested string
	for i, f := range fields {
		declaration, definition := d.field(f, i+1)
		body, nested = body+declaration, nested+definition
	}
	if nested != "" {
		nested = "\n" + indent(nested)
	}
	return "message " + name + " {\n" + indent(body) + nested + "}\n"
}

// indent does not spare empty lines, since ksqlDB does not.
func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// field also returns the definition of the field's message, if it needs one.
func (d *deriver) field(f types.Field, number int) (declaration, definition string) {
	if !protoreflect.Name(f.Name).IsValid() {
		d.fail(fmt.Errorf("%q cannot name a Protobuf field: use letters, digits and _, and do not start with a digit", f.Name))
	}
	t, label, option := f.Type, "", ""
	switch {
	case t.Kind == types.Array:
		if t, label = *t.Elem, "repeated "; t.Kind == types.Array || t.Kind == types.Map {
			d.fail(errors.New("an ARRAY cannot hold an ARRAY or a MAP in Protobuf: put a STRUCT between them"))
			return "", ""
		}
	case t.Kind == types.Map:
		label = "repeated "
	case d.nullable == Optional:
		label = "optional "
	}
	if t.Kind == types.Decimal {
		option = fmt.Sprintf(decimalOption, t.Precision, t.Scale)
	}
	typeName, definition := d.typeName(t)
	return fmt.Sprintf("%s%s %s = %d%s;\n", label, typeName, f.Name, number, option), definition
}

func (d *deriver) typeName(t types.Type) (name, definition string) {
	switch t.Kind {
	case types.Struct:
		name = d.nextName()
		return name, d.message(name, t.Fields)
	case types.Map:
		name = d.nextName() + "Entry"
		return name, d.message(name, []types.Field{{Name: "key", Type: *t.Key}, {Name: "value", Type: *t.Elem}})
	}
	if i := slices.IndexFunc(standIns, func(s *standIn) bool { return s.kind == t.Kind }); i >= 0 {
		d.use(standIns[i].file)
		return standIns[i].name, ""
	}
	if d.nullable == Wrapper {
		d.use(wrappersFile)
		return "google.protobuf." + scalarNames[t.Kind].wrapper, ""
	}
	return scalarNames[t.Kind].plain, ""
}

func (d *deriver) use(file string) {
	if !slices.Contains(d.imports, file) {
		d.imports = append(d.imports, file)
	}
}

func (d *deriver) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}
