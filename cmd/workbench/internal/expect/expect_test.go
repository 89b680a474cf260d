package expect_test

import (
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"go.uber.org/goleak"

	"ksqlworkbench/cmd/workbench/internal/expect"
	"ksqlworkbench/ksql/testrunner"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Each case in testdata is a notebook, and what its tests report.
func TestNotebooks(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			tests, err := expect.Load("nb.md", d.Input)
			if err != nil {
				return err.Error()
			}
			var report strings.Builder
			for result := range testrunner.Run(t.Context(), tests) {
				report.WriteString(result.String() + "\n")
			}
			return report.String()
		})
	})
}
