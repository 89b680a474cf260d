package restapi_test

import (
	"os"
	"strings"
	"testing"

	"ksqlworkbench/ksql/recording"
)

const exceptionsFile = "testdata/exceptions.txt"

// TestRecordings checks that the engine answers each portable recording as ksqlDB did.
func TestRecordings(t *testing.T) {
	exceptions := readExceptions(t)
	for _, r := range recording.LoadAll(t, recording.Folder(t)) {
		if !r.Portable {
			continue
		}
		excused := exceptions[r.Name]
		delete(exceptions, r.Name)
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			for step, err := range play(t, serve(t, openEngine(t)), r) {
				_, listed := excused[step]
				switch delete(excused, step); {
				case err != nil && !listed:
					t.Errorf("step %s: %v", step, err)
				case err == nil && listed:
					t.Errorf("step %s passes: take it out of %s", step, exceptionsFile)
				}
			}
			for step := range excused {
				t.Errorf("%s names step %s, which was not played", exceptionsFile, step)
			}
		})
	}
	for name := range exceptions {
		t.Errorf("%s names %s, which is no portable recording", exceptionsFile, name)
	}
}

// readExceptions returns the reasons by recording and step.
func readExceptions(t *testing.T) map[string]map[string]string {
	text, err := os.ReadFile(exceptionsFile)
	check(t, err)
	exceptions := map[string]map[string]string{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		where, reason, _ := strings.Cut(line, ": ")
		name, steps, _ := strings.Cut(where, " ")
		if steps == "" || reason == "" {
			t.Fatalf("%s: %q needs steps and a reason", exceptionsFile, line)
		}
		if exceptions[name] == nil {
			exceptions[name] = map[string]string{}
		}
		for step := range strings.FieldsSeq(steps) {
			exceptions[name][step] = reason
		}
	}
	return exceptions
}
