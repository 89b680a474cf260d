package server

import "testing"

func TestAddCells(t *testing.T) {
	const cells = `"cells":[{"kind":"sql","text":"SHOW TOPICS;","attrs":{"from":"earliest"}}]`
	const fence = "\n```sql {from=earliest}\nSHOW TOPICS;\n```\n"
	s := newServer(t)

	exchange{request: "POST /cells", body: `{"path":"notes.md",` + cells + `}`, status: 201, want: []string{`"line":10`}}.check(t, s)
	wantFile(t, s, "notes.md", notes+fence)

	exchange{request: "POST /cells", body: `{"title":"Notes",` + cells + `}`, status: 201, want: []string{`"path":"notes-2.md"`}}.check(t, s)
	wantFile(t, s, "notes-2.md", "# Notes\n"+fence)

	exchange{request: "POST /cells", body: `{"path":"../notes.md",` + cells + `}`, status: 400}.check(t, s)
}
