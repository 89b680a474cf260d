package testrunner_test

import (
	"os"
	"strings"
	"testing"
)

const knownFailuresFile = "testdata/known-failures.txt"

// TestConformance runs ksqlDB's functional tests, and the answers recorded from
// a real server. Exactly the known failures must fail.
func TestConformance(t *testing.T) {
	cases, answers := os.Getenv("KSQL_CASES"), os.Getenv("KSQL_ANSWERS")
	if cases == "" || answers == "" {
		t.Skip("set KSQL_CASES and KSQL_ANSWERS to the folders of ksqlDB's test cases and of the recorded answers")
	}
	known := knownFailures(t)
	for _, folder := range []string{cases, answers} {
		results := run(t, folder)
		if len(results) == 0 {
			t.Fatalf("%s has no tests", folder)
		}
		t.Logf("%s: %d of %d passed", folder, len(results)-len(failures(results)), len(results))
		for _, r := range results {
			if r.Failure != nil && !known[r.Name] {
				t.Error(r)
			} else if r.Failure != nil {
				delete(known, r.Name)
			}
		}
	}
	for name := range known {
		t.Errorf("%s did not fail: take it out of %s", name, knownFailuresFile)
	}
}

func knownFailures(t *testing.T) map[string]bool {
	text, err := os.ReadFile(knownFailuresFile)
	check(t, err)
	known := map[string]bool{}
	for _, entry := range strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:] {
		name, reason, _ := strings.Cut(entry, "\n")
		if strings.TrimSpace(reason) == "" {
			t.Fatalf("%s gives no reason for %s", knownFailuresFile, name)
		}
		known[name] = true
	}
	return known
}
