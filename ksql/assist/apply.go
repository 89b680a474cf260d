package assist

import (
	"cmp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Apply changes the catalog as running one statement would. Its variables must
// have been filled in.
//
// The statement may have run already, so making what exists is no error: the
// text wins, unless it says IF NOT EXISTS. A CREATE that is wrong still makes
// its source, one that is not [Catalog.Certain], so that one mistake is not
// found again in each statement after it.
func (c *Catalog) Apply(statement string) {
	if !canChangeNames(statement) {
		return
	}
	tree, err := syntax.ParseStatement(statement)
	if err != nil {
		c.applyBroken(statement)
		return
	}
	if tree.Kind() == syntax.Setting {
		if c.SessionChanges++; c.SessionChanges > syntax.MaxSettings {
			return
		}
	}
	switch s := tree.(type) {
	case *syntax.CreateSource:
		c.create(s, statement)
	case *syntax.AlterSource:
		c.alter(s)
	case *syntax.DropSource:
		c.drop(s)
	case *syntax.CreateType:
		c.createType(s)
	case *syntax.DropType:
		delete(c.Types, s.Name.Text)
	case *syntax.CreateConnector:
		c.addTopic(propertyText(s.With, "kafka.topic"), 0)
	case *syntax.Set:
		c.Properties[s.Name] = s.Value
	case *syntax.Unset:
		delete(c.Properties, s.Name)
	case *syntax.Define:
		syntax.DeleteVariable(c.Variables, s.Name)
		c.Variables[s.Name] = s.Value
	case *syntax.Undefine:
		syntax.DeleteVariable(c.Variables, s.Name)
	}
}

func canChangeNames(statement string) bool {
	for first := range syntax.Code(statement) {
		return slices.ContainsFunc([]string{"CREATE", "ALTER", "DROP", "SET", "UNSET", "DEFINE", "UNDEFINE"}, first.Is)
	}
	return false
}

func (c *Catalog) create(s *syntax.CreateSource, statement string) {
	existing := c.Sources[s.Name.Text]
	if existing != nil && s.IfNotExists {
		return
	}
	source, certain := c.planned(s)
	if source == nil {
		source = c.sketch(s)
	}
	source.Statement = statement
	c.put(source, certain)
}

// put adds a source. What is left open about it, the connection may know from
// an earlier run of its statement.
func (c *Catalog) put(source *plan.Source, certain bool) {
	live := c.live[source.Name]
	if !certain && live != nil && !slices.ContainsFunc(source.Schema, func(column types.Column) bool { return live.Schema.Index(column.Name) < 0 }) {
		source = live
	}
	c.Sources[source.Name], c.vague[source.Name] = source, !certain
	c.addTopic(source.Topic, source.Partitions)
}

func (c *Catalog) addTopic(name string, partitions int) {
	if name != "" {
		c.Topics[name] = cmp.Or(c.Topics[name], partitions)
	}
}

// planned returns nil if the planner refuses the statement.
func (c *Catalog) planned(s *syntax.CreateSource) (source *plan.Source, certain bool) {
	if s.As != nil {
		if !c.CanCheck(s) {
			return nil, false
		}
		query, err := plan.CreateAs(s, c.Env)
		if err != nil {
			return nil, false
		}
		query.Sink.Partitions = cmp.Or(query.Topic.Partitions, query.Scans[0].Source.Partitions)
		return query.Sink, true
	}
	inferred := false
	declared, err := plan.Declare(s, c.Env, func(source *plan.Source, role types.Role) (types.Schema, error) {
		inferred = inferred || UsesRegistry(source, role)
		return nil, nil
	})
	if err != nil {
		return nil, false
	}
	declared.Source.Partitions = cmp.Or(c.Topics[declared.Source.Topic], declared.Topic.Partitions)
	return declared.Source, !inferred && declared.Source.Partitions > 0
}

// sketch returns what can be read off a CREATE without planning it.
func (c *Catalog) sketch(s *syntax.CreateSource) *plan.Source {
	source := &plan.Source{
		Name: s.Name.Text, Type: s.Type, Topic: propertyText(s.With, "KAFKA_TOPIC"), Schema: c.declared(s.Columns), Reads: sourcesOf(s.As),
		Value: plan.Format{Name: strings.ToUpper(cmp.Or(propertyText(s.With, "VALUE_FORMAT"), propertyText(s.With, "FORMAT")))},
	}
	if s.As == nil {
		return source
	}
	if s.As.Window != nil {
		source.Window.Type = s.As.Window.Type
	}
	for _, item := range s.As.Items {
		source.Schema = append(source.Schema, c.selected(item, s.As)...)
	}
	return source
}

func (c *Catalog) declared(defs []*syntax.ColumnDef) types.Schema {
	schema := make(types.Schema, len(defs))
	for i, def := range defs {
		schema[i].Name, schema[i].Role = def.Name.Text, def.Constraint.Role()
		if t, err := def.Type.Resolve(c.Types); err == nil {
			schema[i].Type = t
		}
	}
	return schema
}

// selected returns the columns of a select item whose names are plain to see.
func (c *Catalog) selected(item *syntax.SelectItem, query *syntax.Select) types.Schema {
	var from types.Schema
	if source := c.Sources[query.From.Source.Text]; source != nil && len(query.Joins) == 0 {
		from = source.Schema
	}
	ref, isColumn := item.Expr.(*syntax.ColumnRef)
	switch {
	case item.Star && item.Expr == nil:
		return from
	case isColumn && !item.Star:
		column := types.Column{Name: cmp.Or(item.Alias.Text, ref.Name.Text)}
		if i := from.Index(ref.Name.Text); i >= 0 {
			column.Type = from[i].Type
		}
		return types.Schema{column}
	case item.Alias.Text != "":
		return types.Schema{{Name: item.Alias.Text}}
	default:
		return nil
	}
}

// applyBroken takes the name from a CREATE that does not parse.
func (c *Catalog) applyBroken(statement string) {
	tokens := slices.Collect(syntax.Code(statement[:min(len(statement), MaxHelpedBytes)]))
	if !tokens[0].Is("CREATE") {
		return
	}
	var kind string
	for _, t := range tokens[1:] {
		switch {
		case slices.ContainsFunc([]string{"OR", "REPLACE", "SOURCE", "IF", "NOT", "EXISTS"}, t.Is):
		case t.Is("TYPE") && kind == "":
			c.vagueTypes = true
			return
		case kind == "" && (t.Is("STREAM") || t.Is("TABLE")):
			kind = t.Value()
		case kind != "" && (t.Kind == syntax.Word || t.Kind == syntax.QuotedName):
			c.put(&plan.Source{Name: t.Value(), Type: syntax.SourceType(kind), Statement: statement}, false)
			return
		default:
			return
		}
	}
}

func (c *Catalog) alter(s *syntax.AlterSource) {
	existing := c.Sources[s.Name.Text]
	if existing == nil {
		return
	}
	added := slices.DeleteFunc(c.declared(s.Add), func(column types.Column) bool { return existing.Schema.Index(column.Name) >= 0 })
	altered := *existing
	altered.Schema = slices.Concat(existing.Schema, added)
	c.Sources[altered.Name] = &altered
	if slices.ContainsFunc(added, func(column types.Column) bool { return column.Type.Kind == types.Null }) {
		c.vague[altered.Name] = true
	}
}

func (c *Catalog) drop(s *syntax.DropSource) {
	source := c.Sources[s.Name.Text]
	if source == nil || source.Type != s.Type {
		return
	}
	delete(c.Sources, source.Name)
	if s.DeleteTopic {
		delete(c.Topics, source.Topic)
	}
}

func (c *Catalog) createType(s *syntax.CreateType) {
	if _, exists := c.Types[s.Name.Text]; exists && s.IfNotExists {
		return
	}
	if t, err := s.Type.Resolve(c.Types); err == nil {
		c.Types[s.Name.Text] = t
	} else {
		c.vagueTypes = true
	}
}
