package screen

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/notebooks"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fence(attrs, sql string) string { return "```sql {" + attrs + "}\n" + sql + "\n```\n\n" }

func build(t *testing.T, src string, audience Audience, values map[string]string) *Screen {
	t.Helper()
	nb, err := notebooks.Parse([]byte(src))
	must(t, err)
	return Build(&notebooks.Document{Notebook: nb, Base: notebooks.Base{Path: "ops/wall.md"}}, audience, values, new(ksql.Client))
}

// outline has a line for each query: its text, or its error.
func outline(s *Screen) string {
	var lines []string
	for _, part := range s.Parts {
		for _, q := range part.Queries {
			if q.Error != "" {
				lines = append(lines, "error: "+q.Error)
			} else {
				lines = append(lines, s.queries[q.Channel].Text())
			}
		}
	}
	return strings.Join(lines, "\n")
}

func TestWhatAScreenRuns(t *testing.T) {
	const params = "---\nparams:\n  region: {default: north, options: [north, south]}\n  least: 5\n---\n"
	owner, guest, runbook := Audience{}, Audience{Guest: true}, Audience{Guest: true, Runbook: true}
	byParams := params + fence("", "SELECT a FROM s WHERE r = '${region}';") + fence("", "SELECT a FROM s WHERE n > ${least};")
	mixed := fence("", "DROP STREAM s; DEFINE t = 's';") + fence("", "INSERT INTO s SELECT * FROM t; PRINT t; SHOW STREAMS;") +
		fence("", "SELECT 1 FROM ${t}; SELECT 2 FROM ${t};") + fence("run=manual", "SELECT 3 FROM s;") + fence("screen=hide", "SELECT 4 FROM s;")
	for _, c := range []struct {
		name, src string
		audience  Audience
		values    map[string]string
		want      string
	}{
		{"only the last SELECT of a cell that is shown", mixed, owner, nil, "SELECT 2 FROM s;"},
		{"a runbook has every SELECT", mixed, runbook, nil, "SELECT 1 FROM s;\nSELECT 2 FROM s;\nSELECT 3 FROM s;\nSELECT 4 FROM s;"},
		{
			"any value of a free parameter", byParams, owner, map[string]string{"region": "south", "least": "7"},
			"SELECT a FROM s WHERE r = 'south';\nSELECT a FROM s WHERE n > 7;",
		},
		{
			"a guest has the options", byParams, guest, map[string]string{"region": "south", "least": "5", "other": "x"},
			"SELECT a FROM s WHERE r = 'south';\nSELECT a FROM s WHERE n > 5;",
		},
		{
			"and no other value", byParams, guest, map[string]string{"region": "east", "least": "7"},
			"error: parameter region: \"east\" is not one of north, south\nerror: parameter least: \"7\" is not one of 5",
		},
		{"what only a newer server can parse", fence("", "SELECT a FROM s QUALIFY b c;"), owner, nil, "SELECT a FROM s QUALIFY b c;"},
		{"but not for a guest", fence("", "SELECT a FROM s QUALIFY b c;"), guest, nil, "error: expected"},
		{"any setting", fence("", "SET 'a.b' = 'c'; SELECT a FROM s;"), owner, nil, "SELECT a FROM s;"},
		{"but not for a guest either", fence("", "SET 'a.b' = 'c';") + fence("", "SELECT a FROM s;"), guest, nil, "error: a SET or DEFINE above"},
		{"nor when read-only", fence("", "SET 'a.b' = 'c'; SELECT a FROM s;"), Audience{ReadOnly: true}, nil, "error: a SET or DEFINE above"},
		{"a mistaken refresh", fence("refresh=0s", "SELECT a FROM s;"), owner, nil, "error: refresh=0s is not a span"},
		{"a mistaken start", fence("from=yesterday", "SELECT a FROM s EMIT CHANGES;"), owner, nil, "error: a cell cannot start from"},
	} {
		got := outline(build(t, c.src, c.audience, c.values))
		if !strings.HasPrefix(got, c.want) || strings.Count(got, "\n") != strings.Count(c.want, "\n") {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestTheNumberOfQueriesIsLimited(t *testing.T) {
	var src strings.Builder
	for n := range MaxQueries + 1 {
		src.WriteString(fence("", fmt.Sprintf("SELECT %d FROM s;", n)))
	}
	s := build(t, src.String(), Audience{}, nil)
	if len(s.queries) != MaxQueries || !strings.Contains(s.Parts[MaxQueries].Queries[0].Error, "more than 100 queries") {
		t.Errorf("it has %d queries, and its last panel is %+v", len(s.queries), s.Parts[MaxQueries])
	}
}

func TestWhatAGuestIsSent(t *testing.T) {
	src := "---\nparams: {password: hunter2}\n---\nUnlisted ![](private.png)\n\n<!-- panel -->\n![](../img/a%20b.png) [next](next.md#top) <script>\n\n" +
		fence("", "CREATE SOURCE CONNECTOR c WITH ('connection.password' = 'hunter2');") + fence("", "SELECT salary FROM staff;")
	audience := Audience{Guest: true, Files: "/base/notebooks/", Images: "/base/view/S/images/"}
	wall := build(t, src, audience, nil)
	audience.Runbook = true
	for screen, hidden := range map[*Screen][]string{
		wall:                         {"hunter2", "Unlisted", "salary", "CONNECTOR", `"path"`},
		build(t, src, audience, nil): {"hunter2", `"path"`},
	} {
		sent, err := json.Marshal(screen)
		must(t, err)
		for _, text := range hidden {
			if strings.Contains(string(sent), text) {
				t.Errorf("%s has %q", sent, text)
			}
		}
	}
	const want = `<p><img src="/base/view/S/images/img/a%20b.png" alt=""> <a href="/base/notebooks/ops/next.md#top">next</a> &lt;script&gt;</p>` + "\n"
	if got := *wall.Parts[0].HTML; got != want || !wall.Shows("img/a b.png") || wall.Shows("ops/private.png") {
		t.Errorf("the prose is %s, with the images %q", got, wall.images)
	}
}
