package explain

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
)

// describedIn returns every query that a recording's replies describe.
func describedIn(tb testing.TB, r recording.Recording) (queries []ksql.QueryDescription) {
	for _, step := range r.Steps {
		if step.Reply == nil || !strings.Contains(step.Reply.Body(), `"executionPlan"`) {
			continue
		}
		var entities ksql.Entities
		must(tb, json.Unmarshal([]byte(step.Reply.Body()), &entities))
		found := len(queries)
		for _, entity := range entities {
			switch e := entity.(type) {
			case *ksql.ExplainedQuery:
				queries = append(queries, e.Query)
			case *ksql.QueryDescriptionList:
				queries = append(queries, e.Queries...)
			}
		}
		if want := strings.Count(step.Reply.Body(), `"executionPlan"`); len(queries)-found != want {
			tb.Fatalf("%s: found %d of a reply's %d plans", r.Name, len(queries)-found, want)
		}
	}
	return queries
}

// TestEveryRecordedPlan gives the embedded engine each recording's catalog, which says what each source must look like.
func TestEveryRecordedPlan(t *testing.T) {
	plans := 0
	for _, r := range recording.LoadAll(t, recording.Folder(t)) {
		queries := describedIn(t, r)
		if plans += len(queries); len(queries) == 0 {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			session := newSession(t, strings.Join(r.Setup, "\n"))
			for _, query := range queries {
				// ksqlDB writes its topic's settings into a stored statement, where a user could not.
				written := regexp.MustCompile(`CLEANUP_POLICY='.*?', |, RETENTION_MS=\d+`).ReplaceAllString(query.StatementText, "")
				tree, err := syntax.ParseStatement(written)
				must(t, err)
				if create, ok := tree.(*syntax.CreateSource); ok && create.ReadOnly {
					_, err = session.Execute(t.Context(), strings.Replace(written, ") WITH (", ") WITH (PARTITIONS=2, ", 1))
					must(t, err)
				}
				relations := describe(t.Context(), session, query.Sources...)
				p := Of(query, relations)
				if len(p.Warnings) > 0 {
					t.Fatal(sketch(p))
				}
				checkSources(t, p, query, relations)
				checkClauses(t, p, queryOf(tree))
				checkEnd(t, p, query)
				if tree.Kind() != syntax.Pull {
					checkTopology(t, p, query.Topology)
				}
				if tree.Kind() != syntax.DDL {
					checkAgainstEngine(t, p, explained(t, session, written))
				}
			}
		})
	}
	t.Log(plans, "plans")
	if plans == 0 {
		t.Error("the recordings have no plans")
	}
}

// checkSources holds the columns in the text of each source step against those of the source that was put on it.
func checkSources(t *testing.T, p *Plan, query ksql.QueryDescription, relations Relations) {
	t.Helper()
	var named []string
	for _, step := range p.all(Source) {
		named = append(named, step.Relation)
		var want, got []string
		for _, c := range relations[step.Relation].Schema() {
			want = append(want, c.Name+" "+c.Type.Spell(syntax.QuoteName))
		}
		for _, c := range step.Columns {
			if !regexp.MustCompile(`^(ROW(TIME|PARTITION|OFFSET)|WINDOW(START|END))$`).MatchString(c.Name) {
				got = append(got, c.Name+" "+c.Type)
			}
		}
		if !slices.Equal(got, want) || !strings.Contains(query.Topology, "(topics: ["+step.Topic+"])") {
			t.Errorf("%s, on the topic %q, has %q, and its step %q", step.Relation, step.Topic, want, got)
		}
	}
	sameSet(t, "sources", named, query.Sources)
}

func checkClauses(t *testing.T, p *Plan, query *syntax.Select) {
	t.Helper()
	has := func(step *Step, label, sql string) {
		t.Helper()
		if !slices.Contains(step.Facts, Fact{Label: label, SQL: sql}) {
			t.Errorf("the %s step lacks %s %s: %v", step.Kind, label, sql, step.Facts)
		}
	}
	for _, step := range p.all(Filter) {
		if strings.HasSuffix(step.Name, "HavingFilter") {
			has(step, "HAVING", syntax.Format(query.Having))
		} else {
			has(step, "WHERE", syntax.Format(query.Where))
		}
	}
	for i, join := range query.Joins {
		step := p.all(Join)[i]
		has(step, "ON", syntax.Format(join.On))
		if prefix := join.Right.Qualifier() + "_ROWTIME"; !step.hasColumn(prefix) || p.Steps[step.Inputs[0]].hasColumn(prefix) {
			t.Errorf("join %d is not the one that brings in %s", i, join.Right.Qualifier())
		}
	}
	for _, step := range p.all(Aggregate) {
		has(step, "GROUP BY", list(query.GroupBy))
		for _, c := range step.Columns {
			if strings.HasPrefix(c.Name, "KSQL_AGG") && c.Holds == "" || strings.HasPrefix(c.Holds, "COUNT") && c.Type != "BIGINT" {
				t.Errorf("%s %s holds %q", c.Name, c.Type, c.Holds)
			}
		}
	}
}

func checkEnd(t *testing.T, p *Plan, query ksql.QueryDescription) {
	t.Helper()
	end, fields := p.Steps[len(p.Steps)-1], query.Schema()
	if query.QueryType == "PUSH" {
		fields = fields.Values()
	}
	var names []string
	for _, c := range end.Columns {
		names = append(names, c.Name)
	}
	if !slices.Equal(names, fields.Names()) {
		t.Errorf("the last step has %q, and the query %q", names, fields.Names())
	}
	if len(query.Sinks) > 0 && (end.Kind != Sink || end.Relation != query.Sinks[0] || !strings.Contains(query.Topology, "(topic: "+end.Topic+")")) {
		t.Errorf("the last step is %+v, and the query writes %q", end, query.Sinks)
	}
	if window := strings.ToLower(string(query.WindowType)); window != "" && !strings.HasPrefix(p.all(Aggregate)[0].State.Summary[0], window) {
		t.Errorf("no %s window in\n%s", window, sketch(p))
	}
}

// checkTopology wants each store and internal topic on exactly one step, of a kind that has such things.
func checkTopology(t *testing.T, p *Plan, topology string) {
	t.Helper()
	found := func(pattern string) []string {
		set := map[string]bool{}
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(topology, -1) {
			for name := range strings.SplitSeq(match[1], ", ") {
				set[name] = true
			}
		}
		return slices.Collect(maps.Keys(set))
	}
	var stores, topics []string
	for _, step := range p.Steps {
		if topics = append(topics, step.InternalTopics...); len(step.InternalTopics) > 0 && step.Kind != Repartition && step.Caption != "On a foreign key" {
			t.Errorf("a %s step has the topics %q", step.Kind, step.InternalTopics)
		}
		if step.State != nil {
			stores = append(stores, step.State.Stores...)
		}
		if step.Kind == Aggregate && !step.hasStore("Aggregate-Aggregate-Materialize") {
			t.Error("the aggregate lacks its store")
		}
		if step.Kind == Repartition && (step.Name == "PartitionBy") != (len(step.InternalTopics) == 0) {
			t.Errorf("%s has the topics %q", step.Name, step.InternalTopics)
		}
	}
	sameSet(t, "stores", stores, found(`stores: \[([^\]]+)\]`))
	sameSet(t, "internal topics", topics, found(`topic: (\S+-(?:repartition|topic))\)`))
}

// checkAgainstEngine wants the same steps, worded alike, from the embedded engine's own text.
func checkAgainstEngine(t *testing.T, recorded, embedded *Plan) {
	t.Helper()
	alike := func(a, b *Step) bool {
		return a.Kind == b.Kind && slices.Equal(a.Inputs, b.Inputs) && slices.Equal(a.Summary, b.Summary) &&
			(a.Caption == b.Caption || a.Kind == Sink) && len(b.InternalTopics) == 0
	}
	if len(embedded.Warnings) > 0 || !slices.EqualFunc(recorded.Steps, embedded.Steps, alike) {
		t.Errorf("ksqlDB has\n%sand the engine\n%s", sketch(recorded), sketch(embedded))
	}
}

func sameSet(t *testing.T, what string, got, want []string) {
	t.Helper()
	if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("the steps have the %s %q, want %q", what, got, want)
	}
}

func recorded(t *testing.T, name string) ksql.QueryDescription {
	queries := describedIn(t, recording.Load(t, recording.Folder(t)+"/"+name+".json"))
	return queries[len(queries)-1]
}

func TestWhereTheRecordedJoinsKeepTheirState(t *testing.T) {
	for name, want := range map[string]string{
		"join-n-way": `
0 source VIEWS V / key: USER_ID ()
1 source USERS U / key: ID ()
2 join[0 1] inner, on V.USER_ID = U.ID (Stream with table) keeps latest row per ID in KafkaTopic_L_Right-Reduce
3 repartition by U.REGION_ID () via Join-repartition
4 source REGIONS R / key: ID ()
5 join[3 4] inner, on U.REGION_ID = R.ID (Stream with table) keeps latest row per ID in KafkaTopic_Right-Reduce
6 project R_ID, PAGE, NAME, LABEL (4 columns)
7 sink LOCATED (Stream)
`,
		"join-foreign-key": `
0 source USERS U / key: ID () keeps latest row per ID in KafkaTopic_Left-Reduce
1 source REGIONS R / key: ID () keeps latest row per ID in KafkaTopic_Right-Reduce
2 join[0 1] inner, on U.REGION_ID = R.ID (On a foreign key) via KTABLE-FK-JOIN-SUBSCRIPTION-REGISTRATION-0000000012-topic via KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-0000000020-topic keeps which rows refer to each key in KTABLE-FK-JOIN-SUBSCRIPTION-STATE-STORE-0000000016
3 project U_ID, NAME, LABEL (3 columns) keeps latest row per U_ID in Project-Last
4 sink PLACED (Table)
`,
		"join-table-table": `
0 source USERS U / key: ID () keeps latest row per ID in KafkaTopic_Left-Reduce
1 source PREFS P / key: ID () keeps latest row per ID in KafkaTopic_Right-Reduce
2 join[0 1] inner, on U.ID = P.ID (Table with table)
3 project U_ID, NAME, THEME (3 columns) keeps latest row per U_ID in Project-Last
4 sink PROFILES (Table)
`,
	} {
		if got := sketch(Of(recorded(t, "plans/"+name), nil)); got != strings.TrimLeft(want, "\n") {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestRecordedProgressHasOnlyTheLagsThatAreKnown(t *testing.T) {
	if got := ProgressOf(recorded(t, "catalog/describe-lag")); !maps.Equal(got.Lags, map[string]int64{"s": 5}) || len(got.Steps) > 0 {
		t.Errorf("five records behind: %+v", got)
	}
	query := recorded(t, "plans/join-repartition")
	if got := ProgressOf(query); len(got.Lags) > 0 {
		t.Errorf("before the first commit: %+v", got)
	}
	for _, task := range query.Tasks {
		for i := range task.Offsets {
			task.Offsets[i].EndOffset, task.Offsets[i].CommittedOffset = 9, 7
		}
	}
	if topic := Of(query, nil).all(Repartition)[0].InternalTopics[0]; ProgressOf(query).Lags[topic] != 6 {
		t.Errorf("two partitions of %s are three behind: %+v", topic, ProgressOf(query))
	}
}
