package advice_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/assist/advice"
	"ksqlworkbench/ksql/syntax"
)

// TestWalkthroughs runs the statements of popular tutorials as they are
// written there. Each file has one engine, and each command is ksqlDB 8.3.1's verdict:
//
//	given      sets the scene
//	accepted   runs, with no error in the editor
//	differs    runs too, but not as its writer meant, so the editor has a note
//	refused    is refused by the engine, for the cause in says=(…)
//
// With fix=(…, …), those fixes of the editor's are applied in turn, and what they
// leave must run. A refusal with none needs hint=(…), which the next case follows.
// Queries are read last, to their end or for rows=N, and sorted with "unordered".
func TestWalkthroughs(t *testing.T) {
	datadriven.Walk(t, "testdata/walkthroughs", func(t *testing.T, path string) {
		onEngine(t, "", func(client *ksql.Client) {
			session := client.NewSession()
			datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
				ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
				defer cancel()
				w := &walk{t: t, d: d, client: client, session: session}
				w.verdict(ctx)
				return w.out.String()
			})
		})
	})
}

// A walk is one case under way.
type walk struct {
	t       *testing.T
	d       *datadriven.TestData
	client  *ksql.Client
	session *ksql.Session
	out     strings.Builder
}

func (w *walk) check(err error) {
	if err != nil {
		w.d.Fatalf(w.t, "%v", err)
	}
}

func (w *walk) verdict(ctx context.Context) {
	cell := w.d.Input
	switch w.d.Cmd {
	case "given":
		w.check(w.run(ctx, cell))
	case "accepted", "differs":
		if notes := w.notes(ctx, cell); w.d.Cmd == "differs" && notes == 0 {
			w.d.Fatalf(w.t, "the editor does not warn of this")
		}
		w.check(w.run(ctx, cell))
	case "refused":
		w.refusal(w.run(ctx, cell))
	default:
		w.d.Fatalf(w.t, "unknown command %s", w.d.Cmd)
	}
	if fixes, ok := w.d.Arg("fix"); ok {
		for _, title := range fixes.Vals {
			cell = w.fix(ctx, cell, title)
		}
		fmt.Fprintf(&w.out, "fixed: %s\n", cell)
		w.notes(ctx, cell)
		w.check(w.run(ctx, cell))
	}
}

func (w *walk) findings(ctx context.Context, cell string) []advice.Finding {
	catalog, err := assist.Read(ctx, w.client)
	w.check(err)
	return advice.Check(ctx, cell, scopeOf(catalog))
}

// notes prints and counts what the editor says of a cell that is to run.
func (w *walk) notes(ctx context.Context, cell string) int {
	found := w.findings(ctx, cell)
	for _, f := range found {
		if f.Level == advice.Error {
			w.d.Fatalf(w.t, "the editor has an error in %s: %s", cell, f.Title)
		}
		fmt.Fprintf(&w.out, "note: %s\n", f.Title)
	}
	return len(found)
}

func (w *walk) fix(ctx context.Context, cell, title string) string {
	var offered []string
	for _, f := range w.findings(ctx, cell) {
		for _, fix := range f.Fixes {
			if offered = append(offered, fix.Title); fix.Title == title {
				return checkFix(w.t, cell, fix)
			}
		}
	}
	w.d.Fatalf(w.t, "the editor does not offer %q for %s, only %q", title, cell, offered)
	return ""
}

func (w *walk) refusal(err error) {
	refusal, ok := errors.AsType[*ksql.Error](err)
	if !ok || refusal.Status != http.StatusBadRequest {
		w.d.Fatalf(w.t, "want a refusal with status 400, got %v", err)
	}
	said := strings.TrimSuffix(refusal.Message+"\nhint: "+refusal.Hint, "\nhint: ")
	wanted := []string{"says"}
	if !w.d.HasArg("fix") {
		wanted = append(wanted, "hint")
	}
	for _, arg := range wanted {
		var fragment string
		if w.d.ScanArgs(w.t, arg, &fragment); !strings.Contains(said, fragment) {
			w.d.Fatalf(w.t, "want %q in: %s", fragment, said)
		}
	}
	fmt.Fprintf(&w.out, "error: %s\n", said)
}

// run sends a cell's statements, and then prints what they answered.
func (w *walk) run(ctx context.Context, cell string) error {
	var results []*ksql.Result
	for _, piece := range syntax.Split(cell) {
		result, err := w.session.Run(ctx, piece.Text)
		if err != nil {
			return err
		}
		defer result.Close()
		results = append(results, result)
	}
	for _, result := range results {
		lines := w.linesOf(result)
		if w.d.HasArg("unordered") && len(lines) > 0 {
			slices.Sort(lines[1:])
		}
		for _, line := range lines {
			fmt.Fprintln(&w.out, strings.TrimSpace(line))
		}
	}
	return nil
}

func (w *walk) linesOf(result *ksql.Result) (lines []string) {
	most := -1
	w.d.MaybeScanArgs(w.t, "rows", &most)
	if rows := result.Rows; rows != nil {
		for lines = []string{rows.Schema().Spell(syntax.QuoteName)}; len(lines)-1 != most && rows.Next(); {
			line := string(rows.Row().AppendJSON(nil))
			if rows.Row().Tombstone {
				line += " tombstone"
			}
			lines = append(lines, line)
		}
		w.check(rows.Err())
	}
	if printed := result.Lines; printed != nil {
		for records := 0; records != most && printed.Next(); {
			if lines = append(lines, printed.Line()); strings.HasPrefix(printed.Line(), "rowtime") {
				records++
			}
		}
		w.check(printed.Err())
	}
	for _, entity := range result.Entities {
		if names := namesIn(entity); names != nil {
			lines = append(lines, strings.Join(names, ", "))
		}
	}
	return lines
}

func namesIn(entity ksql.Entity) (names []string) {
	switch e := entity.(type) {
	case *ksql.DescribedSource:
		for _, field := range e.Source.Fields {
			names = append(names, strings.TrimSpace(field.Name+" "+field.Role))
		}
	case *ksql.TopicList:
		for _, topic := range e.Topics {
			names = append(names, topic.Name)
		}
	}
	return names
}
