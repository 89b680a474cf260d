package guard

import (
	"strings"
	"testing"
)

func TestQuestion(t *testing.T) {
	tests := []struct{ statement, cluster, want string }{
		{"drop stream orders delete /* ! */ topic;", "", "Run DROP STREAM ORDERS and delete its topic?"},
		{"DROP TABLE IF EXISTS `a b` DELETE TOPIC", "prod", "Run DROP TABLE IF EXISTS `a b` on prod and delete its topic?"},
		{"DROP STREAM s DELETE TOPIC CASCADE;", "", "Run DROP STREAM S and delete"},
		{"terminate all;", "prod", "Terminate every persistent query on prod?"},
		{"INSERT INTO s (password) VALUES ('x');", "prod", "Run INSERT INTO S on prod?"},
		{"VACUUM s;", "prod", "Run VACUUM S on prod?"},
		{"(x);", "prod", "Run this statement on prod?"},
		{"DROP STREAM s; -- DELETE TOPIC", "", ""},
		{"INSERT INTO s VALUES ('DELETE TOPIC');", "", ""},
		{"TERMINATE `ALL`;", "", ""},
		{"SELECT * FROM s EMIT CHANGES;", "prod", ""},
		{"SET 'a' = 'b';", "prod", ""},
	}
	for _, test := range tests {
		if got := Question(test.statement, test.cluster); !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", test.statement, got, test.want)
		}
	}
}
