package script

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func placedStatements(t *testing.T, name, content string) (placed []string) {
	t.Helper()
	s, err := Read(name, strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	for _, st := range s.statements {
		placed = append(placed, strings.TrimPrefix(st.cell.place(st.Start), name)+" "+st.Text)
	}
	return placed
}

func TestFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const sql = "SHOW STREAMS; -- all of them\nSELECT 'é\nè' FROM s"
	for name, test := range map[string]struct {
		content string
		want    []string
	}{
		"a.sql": {sql, []string{":1:1 SHOW STREAMS;", ":2:1 SELECT 'é\nè' FROM s"}},
		"A.MD":  {"```sql\n" + sql + "\n```\nProse;", []string{":2:1 SHOW STREAMS;", ":3:1 SELECT 'é\nè' FROM s"}},
	} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(test.content)
		if err != nil {
			t.Fatal(err)
		}
		for saved, content := range map[string]string{
			"plainly":       test.content,
			"with a BOM":    "\uFEFF" + test.content,
			"with CRLF":     strings.ReplaceAll(test.content, "\n", "\r\n"),
			"with CR alone": strings.ReplaceAll(test.content, "\n", "\r"),
			"as UTF-16":     utf16,
		} {
			if got := placedStatements(t, name, content); !reflect.DeepEqual(got, test.want) {
				t.Errorf("%s saved %s: got %q, want %q", name, saved, got, test.want)
			}
		}
	}
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(" ", len(p))), nil
}

func TestUnreadableFileIsRefusedWithTheCause(t *testing.T) {
	for _, content := range []string{"SELECT 'caf\xe9'", "S\x00H\x00O\x00W\x00"} {
		if _, err := Read("a.sql", strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), "a.sql: the text is not UTF-8") {
			t.Errorf("%q gave %v", content, err)
		}
	}
	if _, err := Read("a.sql", endlessSpaces{}); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("endless input gave %v", err)
	}
}
