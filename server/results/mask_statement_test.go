package results

import "testing"

func TestMaskStatement(t *testing.T) {
	for statement, want := range map[string]string{
		`CREATE SINK CONNECTOR c WITH ('connection.password' = 'it''s', 'user' = 'it');`: `CREATE SINK CONNECTOR c WITH ('connection.password' = '[hidden]', 'user' = 'it');`,
		`CRATE SINK CONNECTOR c WITH ("db.password"="x", pwd = /* new */ 1234);`:         `CRATE SINK CONNECTOR c WITH ("db.password"='[hidden]', pwd = /* new */ '[hidden]');`,
		`CREATE SINK CONNECTOR c WITH ('url' = 'jdbc:x://u:p@h/db?password=q');`:         `CREATE SINK CONNECTOR c WITH ('url' = 'jdbc:x://u:[hidden]@h/db?password=[hidden]');`,
		`CREATE SINK CONNECTOR c WITH ('password' = '${file:/etc/c:pw}');`:               `CREATE SINK CONNECTOR c WITH ('password' = '${file:/etc/c:pw}');`,
		"SHOW /* 'password' = 'old' */ STREAMS;":                                         "SHOW /* 'password' = '[hidden]' */ STREAMS;",
		`DEFINE api_key = 'abc';`:                                                        `DEFINE api_key = '[hidden]';`,
		`SET 'sasl.jaas.config' = 'never closed`:                                         `SET 'sasl.jaas.config' = '[hidden]'`,
		`SELECT * FROM logins WHERE token = 'a';`:                                        `SELECT * FROM logins WHERE token = 'a';`,
	} {
		if got := MaskStatement(statement); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
