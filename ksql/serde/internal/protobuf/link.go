package protobuf

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/options"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

const (
	decimalFile   = "confluent/type/decimal.proto"
	metaFile      = "confluent/meta.proto"
	dateFile      = "google/type/date.proto"
	timeFile      = "google/type/timeofday.proto"
	timestampFile = "google/protobuf/timestamp.proto"
	wrappersFile  = "google/protobuf/wrappers.proto"
)

// builtinFiles can be imported without a reference, and so can google/protobuf/*.
var builtinFiles = map[string]string{
	decimalFile: `syntax = "proto3"; package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }`,
	metaFile:    `syntax = "proto3"; package confluent; message Meta { map<string, string> params = 2; }`,
	dateFile:    `syntax = "proto3"; package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }`,
	timeFile:    `syntax = "proto3"; package google.type; message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }`,
}

var googleFiles = protocompile.WithStandardImports(protocompile.ResolverFunc(func(string) (protocompile.SearchResult, error) {
	return protocompile.SearchResult{}, fs.ErrNotExist
}))

// A linker is as lenient as Schema Registry, which protocompile's own is not:
// ksqlDB uses an option without importing it, and can name fields A_B and AB.
type linker struct {
	imports map[string]string
	files   protoregistry.Files
	linking []string
}

func (l *linker) link(name, text string) (protoreflect.FileDescriptor, error) {
	handler := reporter.NewHandler(nil)
	tree, err := parser.Parse(name, strings.NewReader(text), handler)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.ResultFromAST(tree, true, handler)
	if err != nil {
		return nil, err
	}
	if _, err := options.InterpretUnlinkedOptions(parsed); err != nil {
		return nil, err
	}
	for _, imported := range parsed.FileDescriptorProto().GetDependency() {
		if err := l.load(imported); err != nil {
			return nil, err
		}
	}
	return protodesc.NewFile(parsed.FileDescriptorProto(), &l.files)
}

func (l *linker) load(name string) error {
	if _, err := l.files.FindFileByPath(name); err == nil {
		return nil
	}
	if slices.Contains(l.linking, name) {
		return fmt.Errorf("%s imports itself", name)
	}
	l.linking = append(l.linking, name)
	file, err := l.find(name)
	if err != nil {
		return err
	}
	return l.files.RegisterFile(file)
}

func (l *linker) find(name string) (protoreflect.FileDescriptor, error) {
	for _, files := range []map[string]string{l.imports, builtinFiles} {
		if text, ok := files[name]; ok {
			return l.link(name, text)
		}
	}
	found, err := googleFiles.FindFileByPath(name)
	if err != nil {
		return nil, fmt.Errorf("the schema imports %s, but has no reference by that name", name)
	}
	return found.Desc, nil
}

var metaMessage = sync.OnceValue(func() protoreflect.MessageDescriptor {
	file, err := new(linker).find(metaFile)
	if err != nil {
		panic(err) // The text is ours.
	}
	return file.Messages().Get(0)
})

// parameter finds a key in a field's option (confluent.field_meta).
func parameter(field protoreflect.FieldDescriptor, key string) string {
	fieldOptions, _ := field.Options().(*descriptorpb.FieldOptions)
	for _, option := range fieldOptions.GetUninterpretedOption() {
		if !strings.HasSuffix(option.GetName()[0].GetNamePart(), "field_meta") {
			continue
		}
		meta := dynamicpb.NewMessage(metaMessage())
		if (prototext.UnmarshalOptions{DiscardUnknown: true}).Unmarshal([]byte(option.GetAggregateValue()), meta) != nil {
			continue
		}
		params := meta.Get(metaMessage().Fields().Get(0)).Map()
		if value := params.Get(protoreflect.ValueOfString(key).MapKey()); value.IsValid() {
			return value.String()
		}
	}
	return ""
}
