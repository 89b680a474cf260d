package debugging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
)

// ksqlDB does not accept its own text for a statement back: it adds CLEANUP_POLICY,
// and lists columns beside a schema id. So each CREATE is written anew, from its
// text and its description, and only a SELECT is taken as it is.

// with is a WITH clause: values as KSQL, by upper-case name.
type with map[string]string

// withOf leaves out what asks something of the cluster's topic, which is as it is.
func withOf(tree *syntax.CreateSource) with {
	w := with{}
	if tree != nil {
		for _, p := range tree.With {
			w[strings.ToUpper(p.Name.Text)] = syntax.Format(p.Value)
		}
	}
	return w.without("CLEANUP_POLICY", "PARTITIONS", "REPLICAS", "RETENTION_MS", "SOURCE_CONNECTOR")
}

func (w with) without(names ...string) with {
	maps.DeleteFunc(w, func(name, _ string) bool { return slices.Contains(names, name) })
	return w
}

func (w with) withoutSchemas() with {
	return w.without("KEY_SCHEMA_ID", "VALUE_SCHEMA_ID", "KEY_SCHEMA_FULL_NAME", "VALUE_SCHEMA_FULL_NAME", "VALUE_AVRO_SCHEMA_FULL_NAME")
}

func (w with) String() string {
	var properties []string
	for _, name := range slices.Sorted(maps.Keys(w)) {
		properties = append(properties, syntax.QuoteName(name)+"="+w[name])
	}
	return "WITH (" + strings.Join(properties, ", ") + ")"
}

func (p *pipeline) statement(s *step) string {
	if s.query == nil {
		return p.declaration(s.source)
	}
	text := strings.TrimSpace(s.query.QueryString)
	if tree, ok := s.query.tree.(*syntax.CreateSource); ok {
		text = p.derivation(s.source, tree, s.query.QueryString)
	}
	var before, after string
	for _, setting := range s.query.settings {
		before += syntax.Format(setting) + "\n"
		after += "\n" + syntax.Format(&syntax.Unset{Name: setting.Name})
	}
	return before + terminated(text) + after
}

func terminated(text string) string {
	if pieces := syntax.Split(text); len(pieces) > 0 {
		return pieces[0].Terminated()
	}
	return text
}

// derivation writes a CREATE … AS SELECT. Its local topic has the name and the partitions of the cluster's.
func (p *pipeline) derivation(s *source, tree *syntax.CreateSource, text string) string {
	w := withOf(tree)
	if !p.HasRegistry {
		w = w.withoutSchemas()
	}
	if w["KAFKA_TOPIC"] = syntax.QuoteString(s.Topic); s.Partitions > 0 {
		w["PARTITIONS"] = strconv.Itoa(s.Partitions)
	}
	return fmt.Sprintf("CREATE %s %s %s AS\n%s;", tree.Type, syntax.QuoteName(s.Name), w, tree.As.In(text))
}

// declaration writes a CREATE that lists its columns, also for a source that a query made on the server.
// Records name their own schemas, so it needs no id.
func (p *pipeline) declaration(s *source) string {
	w := withOf(s.tree).withoutSchemas().without("FORMAT")
	w["KAFKA_TOPIC"], w["KEY_FORMAT"], w["VALUE_FORMAT"] = syntax.QuoteString(s.Topic), syntax.QuoteString(s.KeyFormat), syntax.QuoteString(s.ValueFormat)
	if len(s.Schema().Keys()) == 0 && (serde.Format{Name: s.KeyFormat}).UsesRegistry() {
		w["KEY_FORMAT"] = "'NONE'" // Or a key would be inferred.
	}
	if name := p.renamed(s.Topic); name != "" {
		w["KAFKA_TOPIC"], w["PARTITIONS"] = syntax.QuoteString(name), strconv.Itoa(max(1, s.Partitions))
	}
	p.addInherited(w, s)
	kind := string(syntax.Stream)
	if s.Type == string(syntax.Table) {
		kind = s.Type
	}
	if s.tree != nil && s.tree.ReadOnly {
		kind = "SOURCE " + kind
	}
	return fmt.Sprintf("CREATE %s %s (%s) %s;", kind, syntax.QuoteName(s.Name), strings.Join(columnsOf(s), ", "), w)
}

// renamed returns the local topic in place of one that only INSERT queries write. A plain CREATE
// with the cluster's name would find the cluster's topic, to which no query may write.
func (p *pipeline) renamed(topic string) string {
	writers := p.topics[topic].writers
	if len(writers) == 0 || slices.ContainsFunc(writers, func(q *query) bool { return !q.inserts }) {
		return ""
	}
	return fmt.Sprintf("%.240s-local", topic)
}

// columnsOf goes by the description, which has what was inferred or added later. Only the text has the type of a MAP's keys.
func columnsOf(s *source) (columns []string) {
	for _, column := range s.Schema() {
		if s.tree != nil {
			if i := slices.IndexFunc(s.tree.Columns, func(def *syntax.ColumnDef) bool { return def.Name.Text == column.Name }); i >= 0 {
				if written, err := s.tree.Columns[i].Type.Resolve(nil); err == nil {
					column.Type = written
				}
			}
		}
		text := syntax.QuoteName(column.Name) + " " + column.Type.Spell(syntax.QuoteName)
		columns = append(columns, strings.TrimSpace(text+" "+syntax.SpellConstraint(column, s.Type == string(syntax.Table))))
	}
	return columns
}

// inheritable has the properties that a sink takes from its first source, by the formats that have them.
var inheritable = map[string]string{
	serde.Delimited: "_DELIMITER", serde.Protobuf: "_PROTOBUF_NULLABLE_REPRESENTATION", serde.ProtobufNoSR: "_PROTOBUF_NULLABLE_REPRESENTATION",
}

func mayInherit(s *source) bool {
	return s.WindowType != "" && s.tree.As.Window == nil || inheritable[s.KeyFormat] != "" || inheritable[s.ValueFormat] != ""
}

// addInherited adds what a source that a query made has from that query, and from its sources.
func (p *pipeline) addInherited(w with, s *source) {
	formats := map[string]string{"KEY": s.KeyFormat, "VALUE": s.ValueFormat}
	var size string
	for from, depth := s, 0; from != nil && from.tree != nil && depth < maxSources; depth++ {
		own := withOf(from.tree)
		for side, format := range map[string]string{"KEY": from.KeyFormat, "VALUE": from.ValueFormat} {
			if name := side + inheritable[format]; format != formats[side] {
				delete(formats, side)
			} else if inheritable[format] != "" && w[name] == "" && own[name] != "" {
				w[name] = own[name]
			}
		}
		if size = cmp.Or(size, own["WINDOW_SIZE"]); from.tree.As == nil {
			break
		}
		if window := from.tree.As.Window; window != nil && size == "" {
			size = fmt.Sprintf("'%d %s'", window.Size.Count, window.Size.Unit)
		}
		from = p.sources[from.tree.As.From.Source.Text]
	}
	if s.WindowType != "" {
		w["WINDOW_TYPE"] = syntax.QuoteString(string(s.WindowType))
	}
	if s.WindowType != "" && syntax.WindowType(s.WindowType) != syntax.Session && size != "" {
		w["WINDOW_SIZE"] = size
	}
}

// customTypes returns a CREATE TYPE for each that a query names. In a source's columns they are written out.
func (p *pipeline) customTypes() (statements []string) {
	named := map[string]bool{}
	queries := slices.Clone(p.watched)
	for _, s := range p.steps {
		if s.query != nil {
			queries = append(queries, s.query)
		}
	}
	for _, q := range queries {
		for token := range syntax.Code(q.QueryString) {
			if token.Kind == syntax.Word || token.Kind == syntax.QuotedName {
				named[token.Value()] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.types)) {
		if named[name] {
			statements = append(statements, fmt.Sprintf("CREATE TYPE %s AS %s;", syntax.QuoteName(name), p.types[name].Type().Spell(syntax.QuoteName)))
		}
	}
	return statements
}

// asPushQuery returns a query's SELECT by itself.
func asPushQuery(q *query) string {
	text := q.selection.In(q.QueryString)
	if q.selection.Emit == "" && q.writes() {
		text += "\nEMIT CHANGES"
	}
	return terminated(text)
}
