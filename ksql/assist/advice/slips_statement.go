package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Statements that KSQL no longer has, or never had.

func describeExtended(s *statement, m []*token) *draft {
	name := s.written(m[2])
	return s.fault(run{m[1], m[2]}, "EXTENDED goes after the name", "This is the word order of KSQL 5.").
		fix("Write DESCRIBE "+name+" EXTENDED", s.remove(m[1]), s.after(m[2], " "+m[1].Text))
}

func terminateQuery(s *statement, m []*token) *draft {
	return s.fault(m[1], "TERMINATE takes the id alone", "KSQL 5 had the word QUERY here. Its ids were different too: SHOW QUERIES lists the present ones.").
		choice("Remove QUERY", "that the id is that of a query on this server, and of the one to end.", s.remove(m[1]))
}

func registeredTopics(s *statement, m []*token) *draft {
	return s.fault(m[1], "Topics are no longer registered", "SHOW TOPICS lists them all.").fix("Remove REGISTERED", s.remove(m[1]))
}

func registerTopic(s *statement, m []*token) *draft {
	d := s.fault(run{m[0], m[1]}, "Topics are no longer registered", "A stream or table names its topic itself, with KAFKA_TOPIC in its WITH clause.")
	if name := m[1].next; name.isName() && name.next.is("WITH") {
		d.choice("Declare a stream on the topic", "that you put the topic's own columns in place of the one that this adds.",
			s.replace(run{m[0], m[1]}, "CREATE STREAM"), s.after(name, " (message STRING)"))
	}
	return d
}

func dropTopic(s *statement, m []*token) *draft {
	d := s.fault(run{m[0], m[1]}, "There is no DROP TOPIC", "A topic is deleted with the stream or table on it: DROP STREAM name DELETE TOPIC.")
	for _, name := range slices.Sorted(maps.Keys(s.catalog.Sources)) {
		if source := s.catalog.Sources[name]; strings.EqualFold(source.Topic, m[2].Value()) && s.verbatim(m[2]) {
			drop := fmt.Sprintf("%s %s DELETE TOPIC", source.Type, s.spell(name))
			d.choice("Write DROP "+drop, fmt.Sprintf("that the %s and every record of the topic %s are to be deleted.", source, source.Topic),
				s.replace(run{m[1], m[2]}, drop))
		}
	}
	return d
}

func runScript(s *statement, m []*token) *draft {
	return s.fault(run{m[0], m[1]}, "A server does not read files", "RUN SCRIPT belongs to the ksql command line. Paste the file's statements into a cell.")
}

func view(s *statement, m []*token) *draft {
	words, kind := run{m[1], m[len(m)-1]}, s.kindOfResult(m[0].until(oneOf("SELECT")))
	return s.fault(words, "KSQL has no views", "CREATE STREAM or TABLE … AS SELECT keeps a query's result up to date.").
		choice("Write CREATE "+string(kind), keepsRunning, s.replace(words, string(kind)))
}

const keepsRunning = "that you want a query that keeps running, and writes its result to a new topic."

func withQuery(s *statement, m []*token) *draft {
	with, open := m[0], m[3]
	d := s.fault(run{with, m[1]}, "KSQL has no WITH queries", "Give the inner query a name with CREATE STREAM or TABLE … AS SELECT, and select from that.")
	if with != s.first || open.closer == nil {
		return d
	}
	end := s.replace(open.closer, ";")
	if comma := open.closer.next; comma.is(",") {
		end = s.replace(run{open.closer, comma}, ";\nWITH")
	}
	create := "CREATE " + string(s.kindOfResult(open.next))
	return d.choice("Make it a "+create, keepsRunning, s.replace(with, create), s.replace(open, ""), end)
}

func update(s *statement, m []*token) *draft {
	d := s.fault(m[0], "KSQL has no UPDATE", "An INSERT with the key of a table's row replaces that row.")
	where := m[2].until(oneOf("WHERE"))
	if !where.is("WHERE") {
		return d
	}
	keys, keyValues, keysOK := s.assignments(run{where.next, s.end.prev}, "AND")
	columns, values, ok := s.assignments(run{m[2].next, where.prev}, ",")
	if !ok || !keysOK || s.sourceOf(m[1].Value()) != nil && !s.namesKey(m[1], keys) {
		return d
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", s.written(m[1]), s.listed(keys, columns), s.listed(keyValues, values))
	return d.choice("Write an INSERT", "that these are all of the row's values: columns that are left out become NULL.", s.replace(run{m[0], s.end.prev}, insert))
}

func deleteFrom(s *statement, m []*token) *draft {
	d := s.fault(run{m[0], m[1]}, "KSQL has no DELETE",
		"A record with a key and no value deletes a table's row. A stream on the table's topic, with VALUE_FORMAT='KAFKA', can write one.")
	table, where := s.sourceOf(m[2].Value()), m[2].next
	if table == nil || !table.IsTable() || !where.is("WHERE") || !s.verbatim(m[2]) {
		return d
	}
	keys, values, ok := s.assignments(run{where.next, s.end.prev}, "AND")
	if !ok || !s.namesKey(m[2], keys) {
		return d
	}
	stream := s.spell(table.Name + "_DELETES")
	create := fmt.Sprintf("CREATE STREAM IF NOT EXISTS %s (%s, tombstone STRING)\n  WITH (KAFKA_TOPIC=%s, KEY_FORMAT='%s', VALUE_FORMAT='KAFKA');\n",
		stream, table.Schema.Keys().Spell(s.spell), syntax.QuoteString(table.Topic), table.Key.Name)
	insert := fmt.Sprintf("INSERT INTO %s (%s, tombstone) VALUES (%s, CAST(NULL AS STRING))", stream, s.listed(keys), s.listed(values))
	return d.choice("Delete through a stream", "that a second source on the topic "+table.Topic+" is welcome.", s.replace(run{m[0], s.end.prev}, create+insert))
}

// assignments reads a list of "column = constant".
func (s *statement) assignments(list run, separator string) (columns, values []run, ok bool) {
	for _, item := range list.split(separator) {
		value := run{item.first.next.next, item.last}
		e, err := syntax.ParseExpr(value.Range().In(s.Text))
		if !item.first.isName() || !item.first.next.is("=") || err != nil {
			return nil, nil, false
		}
		for range each[*syntax.ColumnRef](e) {
			return nil, nil, false
		}
		columns, values = append(columns, run{item.first, item.first}), append(values, value)
	}
	return columns, values, true
}

// namesKey reports whether some columns are a table's key, no more and no less.
func (s *statement) namesKey(table *token, columns []run) bool {
	source := s.sourceOf(table.Value())
	keys := source.Schema.Keys()
	return source.IsTable() && len(keys) == len(columns) && !slices.ContainsFunc(columns, func(c run) bool { return keys.Index(c.first.Value()) < 0 })
}

func (s *statement) listed(lists ...[]run) string {
	var texts []string
	for _, r := range slices.Concat(lists...) {
		texts = append(texts, s.written(r))
	}
	return strings.Join(texts, ", ")
}

func severalRows(s *statement, m []*token) *draft {
	values := s.first.until(oneOf("VALUES"))
	if !s.first.is("INSERT") || !values.is("VALUES") || values.next.closer != m[0] {
		return nil
	}
	insert := s.oneLine(run{s.first, values})
	var edits []Edit
	for comma := m[1]; comma.is(",") && comma.next.is("("); comma = comma.next.over() {
		if row := comma.next; s.hasCommentBefore(row) {
			edits = append(edits, s.replace(comma, ";"), s.before(row, insert+" "))
		} else {
			edits = append(edits, s.replace(run{comma, row}, ";\n"+insert+" ("))
		}
	}
	return s.fault(run{m[1], s.end.prev}, "An INSERT takes one row", "Each row needs a statement of its own.").fix("Write an INSERT for each row", edits...)
}

// oneLine returns a run as it is written, less its comments and line breaks.
func (s *statement) oneLine(r run) string {
	var line strings.Builder
	for t := r.first; t != r.last; t = t.next {
		if line.WriteString(s.written(t)); !t.touchesNext() {
			line.WriteByte(' ')
		}
	}
	return line.String() + s.written(r.last)
}

func noSemicolon(s *statement, m []*token) *draft {
	before, err := syntax.ParseStatement(s.Text[:m[0].Start])
	if create, ok := before.(*syntax.CreateSource); err != nil || ok && create.Columns == nil && create.As == nil && m[0].is("SELECT") {
		return nil // The second may only lack its AS.
	}
	d := s.fault(m[0].prev, "A semicolon is missing", "Another statement starts after this, with "+m[0].Value()+".")
	if s.gapBefore(m[0]) == " " { // In the middle of a line, the word may be meant as a name.
		return d.choice("Add the semicolon", "that a new statement starts here.", s.after(m[0].prev, ";"))
	}
	return d.fix("Add the semicolon", s.after(m[0].prev, ";"))
}
