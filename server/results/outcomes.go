package results

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// outcome is empty for an entity that is shown as tables. tree may be nil.
func outcome(tree syntax.Statement, entity ksql.Entity) string {
	switch e := entity.(type) {
	case *ksql.Command:
		return commandOutcome(tree, e.Status)
	case *ksql.WarningEntity:
		return nothingToDo(tree, e.Message)
	case *ksql.TerminatedQuery:
		return either(e.WasTerminated, "Query "+e.QueryID+" terminated", "Query "+e.QueryID+" was not running")
	case *ksql.TopicAssertion:
		return "Topic " + e.TopicName + existence(e.Exists)
	case *ksql.SchemaAssertion:
		return schemaName(e) + existence(e.Exists)
	case *ksql.CreatedConnector: // Its config holds passwords in the clear.
		return "Connector " + e.Info.Name + " created"
	case *ksql.DroppedConnector:
		return "Connector " + e.Name + " dropped"
	case *ksql.UnknownEntity:
		return fmt.Sprintf("The server answered with %q, which the workbench cannot show", e.EntityType)
	default:
		return ""
	}
}

// commandOutcome names what was created, which the server's message does not.
func commandOutcome(tree syntax.Statement, status ksql.CommandStatus) string {
	create, creates := tree.(*syntax.CreateSource)
	switch {
	case creates && status.QueryID != "":
		return fmt.Sprintf("%s %s; query %s is running", sourceLabel(create), created(create), status.QueryID)
	case creates && strings.HasSuffix(status.Message, " created"):
		return sourceLabel(create) + " " + created(create)
	case status.QueryID != "":
		return fmt.Sprintf("Query %s is running", status.QueryID)
	default:
		return strings.TrimSuffix(status.Message, ".")
	}
}

func created(create *syntax.CreateSource) string {
	return either(create.OrReplace, "created or replaced", "created")
}

func sourceLabel(create *syntax.CreateSource) string {
	return either(create.Type == syntax.Stream, "Stream ", "Table ") + create.Name.String()
}

// nothingToDo rewords "Cannot add stream", which reads like a failure.
func nothingToDo(tree syntax.Statement, message string) string {
	if create, ok := tree.(*syntax.CreateSource); ok && create.IfNotExists && strings.Contains(message, "already exists") {
		return create.Name.String() + " exists already, and was left as it is"
	}
	return message
}

// silentOutcome words the statements that the server answers with nothing.
func silentOutcome(tree syntax.Statement) string {
	switch s := tree.(type) {
	case *syntax.InsertValues:
		return "1 row inserted into " + s.Target.String()
	case *syntax.Set:
		return s.Name + " set to " + syntax.QuoteString(Mask(s.Name, s.Value))
	case *syntax.Unset:
		return s.Name + " unset"
	case *syntax.Define:
		return "Variable " + s.Name + " defined"
	case *syntax.Undefine:
		return "Variable " + s.Name + " undefined"
	default:
		return "Done"
	}
}

func schemaName(e *ksql.SchemaAssertion) string {
	name := "Schema"
	if e.ID != nil {
		name += fmt.Sprint(" ", *e.ID)
	}
	if e.Subject != "" {
		name += " of subject " + string(e.Subject)
	}
	return name
}

func existence(exists bool) string { return either(exists, " exists", " does not exist") }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
