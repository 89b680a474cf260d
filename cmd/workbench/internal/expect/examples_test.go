package expect

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
)

// Each order has an engine of its own, on which every example runs three times:
// afresh, with its inserts skipped and with them repeated, which are the page's two answers.
func TestExamplesRunInAnyOrderAndAgain(t *testing.T) {
	forward := notebooks.Examples()
	backward, shuffled := slices.Clone(forward), slices.Clone(forward)
	slices.Reverse(backward)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for name, order := range map[string][]notebooks.Example{"forward": forward, "backward": backward, "shuffled": shuffled} {
		t.Run(name, func(t *testing.T) {
			e, err := engine.Open(engine.Config{Stepped: true})
			if err != nil {
				t.Fatal(err)
			}
			defer e.Close()
			for _, inserts := range []bool{true, false, true} {
				checked := 0
				for _, example := range order {
					checked += min(1, runExample(t, e, example, inserts))
				}
				if checked < 4 {
					t.Errorf("only %d examples have expect tables", checked)
				}
			}
		})
	}
}

// runExample returns how many expect tables it has checked.
func runExample(t *testing.T, e *engine.Engine, example notebooks.Example, inserts bool) int {
	t.Helper()
	notebook := parse(t, example)
	for i, cell := range notebook.Cells {
		for _, piece := range syntax.Split(cell.Text) {
			if !inserts && cell.Kind == notebooks.SQL && syntax.Classify(piece.Text) == syntax.Insert {
				notebook.Cells[i].Text = strings.Replace(notebook.Cells[i].Text, piece.Text, "", 1)
			}
		}
	}
	s := &suite{path: example.Name, notebook: notebook, expectations: notebook.Expectations()}
	s.once.Do(func() { s.results, s.stopped = s.runOn(t.Context(), e) })
	if s.stopped != nil {
		t.Fatal(s.stopped)
	}
	for _, expectation := range s.expectations {
		if err := s.check(t.Context(), expectation); err != nil {
			t.Errorf("with inserts=%v: %v", inserts, err)
		}
	}
	return len(s.expectations)
}

// IF NOT EXISTS would hide a clash from the test above.
func TestExamplesShareNoName(t *testing.T) {
	owners := map[string]string{}
	for _, example := range notebooks.Examples() {
		e, err := engine.Open(engine.Config{Stepped: true})
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		builtIn := namesOn(e)
		runExample(t, e, example, true)
		for _, name := range namesOn(e) {
			if owner := owners[name]; owner != "" && owner != example.Name && !slices.Contains(builtIn, name) {
				t.Errorf("%s and %s both make the %s", owner, example.Name, name)
			}
			owners[name] = example.Name
		}
	}
}

func namesOn(e *engine.Engine) (names []string) {
	for _, source := range e.Catalog().Sources {
		names = append(names, "source "+source.Name, "topic "+source.Topic)
	}
	for _, connector := range e.Connectors() {
		names = append(names, "connector "+connector.Name, "topic "+connector.Topic)
	}
	return names
}

func TestManualCellsOfExamplesRun(t *testing.T) {
	for _, example := range notebooks.Examples() {
		notebook := parse(t, example)
		for _, cell := range notebook.Cells {
			delete(cell.Attrs, "run")
		}
		if _, err := (&suite{path: example.Name, notebook: notebook}).run(t.Context()); err != nil {
			t.Error(err)
		}
	}
}

func parse(t *testing.T, example notebooks.Example) *notebooks.Notebook {
	t.Helper()
	notebook, err := notebooks.Parse(example.Source)
	if err != nil || notebook.Problems != nil {
		t.Fatalf("%s: %v %v", example.Name, err, notebook)
	}
	return notebook
}
