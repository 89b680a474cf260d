package plan

import (
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// sinkProperties can be in the WITH clause of any CREATE STREAM or TABLE.
var sinkProperties = strings.Fields(`
	KAFKA_TOPIC PARTITIONS REPLICAS RETENTION_MS TIMESTAMP TIMESTAMP_FORMAT
	FORMAT KEY_FORMAT VALUE_FORMAT KEY_DELIMITER VALUE_DELIMITER WRAP_SINGLE_VALUE
	KEY_SCHEMA_ID VALUE_SCHEMA_ID KEY_SCHEMA_FULL_NAME VALUE_SCHEMA_FULL_NAME VALUE_AVRO_SCHEMA_FULL_NAME
	KEY_PROTOBUF_NULLABLE_REPRESENTATION VALUE_PROTOBUF_NULLABLE_REPRESENTATION`)

// sourceProperties can be there if it has no query.
var sourceProperties = append(slices.Clip(sinkProperties), "WINDOW_TYPE", "WINDOW_SIZE", "SOURCE_CONNECTOR")

var propertyHints = map[string]string{
	"KEY":            "leave it out; a column that is read from the record's key is marked KEY or PRIMARY KEY",
	"CLEANUP_POLICY": "remove it: it follows from the kind of source",
}

// with is a WITH clause, by upper-case name.
type with struct {
	at         syntax.Node // what an error about a missing property points at
	properties map[string]*syntax.Property
}

func readWith(at syntax.Node, properties []*syntax.Property, allowed []string) with {
	w := with{at, map[string]*syntax.Property{}}
	for _, p := range properties {
		name := strings.ToUpper(p.Name.Text)
		switch {
		case !slices.Contains(allowed, name):
			panic(syntax.Errorf(p.Name, "%s is not a property of this statement", p.Name).Because(UnknownProperty).WithHint(nearest(name, allowed, propertyHints[name])))
		case w.has(name):
			refuse(p.Name, "%s is set twice", name)
		}
		w.properties[name] = p
	}
	return w
}

func (w with) has(name string) bool { return w.properties[name] != nil }

// place returns the first of some properties that is there, or else the statement's name.
func (w with) place(names ...string) syntax.Node {
	if i := slices.IndexFunc(names, w.has); i >= 0 {
		return w.properties[names[i]]
	}
	return w.at
}

func (w with) value(name string) types.Value {
	return constantCompiler(Env{}).compile(w.properties[name].Value).value()
}

// text returns a property, or fallback if it is not there.
func (w with) text(name, fallback string) string {
	if !w.has(name) {
		return fallback
	}
	v := w.value(name)
	if v.Kind() != types.String {
		refuse(w.place(name), "%s takes text in single quotes", name)
	}
	return v.Text()
}

// number returns a property that is at least least, or 0 if it is not there.
func (w with) number(name string, least int64) int64 {
	if !w.has(name) {
		return 0
	}
	n, err := strconv.ParseInt(strings.TrimSpace(w.value(name).String()), 10, 64)
	if err != nil || n < least {
		refuse(w.place(name), "%s takes a whole number from %d up", name, least)
	}
	return n
}

func (w with) flag(name string) *bool {
	if !w.has(name) {
		return nil
	}
	word := strings.ToLower(strings.TrimSpace(w.value(name).String()))
	if word != "true" && word != "false" {
		refuse(w.place(name), "%s takes TRUE or FALSE", name)
	}
	return new(word == "true")
}

// TopicRequest is what a WITH clause asks of a topic. Zero is no wish.
type TopicRequest struct {
	Partitions, Replicas int
	RetentionMillis      int64 // -1 for ever
}

func (w with) topicRequest() TopicRequest {
	return TopicRequest{int(w.number("PARTITIONS", 1)), int(w.number("REPLICAS", 1)), w.number("RETENTION_MS", -1)}
}

// RequestedTopic reads the WITH clause of ASSERT TOPIC.
func RequestedTopic(stmt *syntax.AssertTopic) (TopicRequest, error) {
	return attempt(func() TopicRequest {
		return readWith(stmt, stmt.With, []string{"PARTITIONS", "REPLICAS"}).topicRequest()
	})
}

func (w with) windowing() Windowing {
	window := Windowing{Type: syntax.WindowType(strings.ToUpper(w.text("WINDOW_TYPE", "")))}
	sized := window.Type == syntax.Tumbling || window.Type == syntax.Hopping
	switch {
	case w.has("WINDOW_TYPE") && !sized && window.Type != syntax.Session:
		refuse(w.place("WINDOW_TYPE"), "WINDOW_TYPE is TUMBLING, HOPPING or SESSION")
	case sized != w.has("WINDOW_SIZE"):
		refuse(w.place("WINDOW_SIZE", "WINDOW_TYPE"), "TUMBLING and HOPPING windows, and only those, need a WINDOW_SIZE")
	case sized:
		size, err := syntax.ParseDuration(w.text("WINDOW_SIZE", ""))
		if err != nil {
			refuse(w.place("WINDOW_SIZE"), "WINDOW_SIZE is a duration such as '30 SECONDS'")
		}
		window.Size = size.Millis()
	}
	return window
}
