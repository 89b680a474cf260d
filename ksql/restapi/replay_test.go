package restapi_test

import (
	"cmp"
	"os"
	"testing"

	"ksqlworkbench/ksql/recording"
)

// TestRecordings checks that the engine answers each portable recording as
// ksqlDB did: all of them if their folder is named, and else the few that are kept here.
func TestRecordings(t *testing.T) {
	for _, r := range recording.LoadAll(t, cmp.Or(os.Getenv(recording.FolderVariable), "../testdata/recordings")) {
		if !r.Portable {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			serve(t, openEngine(t)).Replay(t, r)
		})
	}
}
