package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ksqlworkbench/ksql/tlstest"
)

var authority = tlstest.NewAuthority()

// readAll reads a file that has a CA, a client certificate and a password beside it.
func readAll(t *testing.T, text string) ([]Settings, error) {
	t.Helper()
	dir, client := t.TempDir(), authority.Issue("client")
	for name, content := range map[string]string{
		"w.yaml": text, "ca.pem": string(authority.PEM), "client.pem": string(client.CertPEM), "client.key": string(client.KeyPEM),
		"password": "\uFEFF hunter2\r\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	file, err := ReadFile(filepath.Join(dir, "w.yaml"))
	if err != nil {
		return nil, err
	}
	return file.All()
}

func spell(all []Settings) string {
	var lines []string
	for _, s := range all {
		lines = append(lines, fmt.Sprintf("%s %q read-only=%t %v", s.Name, s.Color, s.ReadOnly, s.Secrets))
		for _, part := range Parts {
			if e := s.Endpoint(part); e != nil {
				lines = append(lines, fmt.Sprintf("  %s %s:%s%s (%s)", e.Address, e.User, e.Password, e.Token, e.Security()))
			}
		}
	}
	return strings.Join(lines, "\n")
}

const clean = `connections:
  embedded:
  production:
    color: red
    read-only: true
    ksqldb:
      url: https://k.example/sql
      user: "007"
      password: {file: password}
      ca: ca.pem
      cert: client.pem
      key: client.key
    kafka:
      brokers: [a:9092, b:9093]
      tls: true
      sasl: SCRAM-SHA-512
      user: app
      password: {env: TEST_SECRET}
    schema-registry: http://r:8081
    secrets:
      DB: {env: TEST_SECRET}
`

func TestAFileReadsAlikeHoweverItIsSavedOrSpelt(t *testing.T) {
	t.Setenv("TEST_SECRET", "s3cret")
	const want = `embedded "" read-only=false map[]
production "red" read-only=true map[DB:s3cret]
  https://k.example/sql 007: hunter2 (Basic sign-in, TLS with a private CA, client certificate)
  a:9092,b:9093 app:s3cret (SCRAM-SHA-512 sign-in, TLS)
  http://r:8081 : (No sign-in, not encrypted)`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":     clean,
		"Windows":   "\uFEFF" + with("\n", "\r\n"),
		"UTF-16":    utf16,
		"documents": "# Ours\n---\n" + clean + "\n\n---\n",
		"keys":      with("color", "Colour", "read-only", "readOnly", "schema-registry", "schema_registry", "ksqldb", "ksqlDB", "user:", "username:", "brokers", "bootstrap.servers"),
		"values":    with("red", "Red", "true", "Yes", `"007"`, "007", "SCRAM-SHA-512", "scram_sha_512", "/sql", "/sql/"),
		"variables": with("{env: TEST_SECRET}", "${TEST_SECRET}"),
		"brokers":   with("[a:9092, b:9093]", "SASL_SSL://a; b:9093", "      tls: true\n", ""),
		"anchors":   with("password: {env:", "password: &pw {env:", "DB: {env: TEST_SECRET}", "DB: *pw", "user: app", "<<: {user: app, sasl: PLAIN}"),
	} {
		if all, err := readAll(t, text); err != nil || spell(all) != want {
			t.Errorf("%s: %v\n%s", name, err, spell(all))
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	const head = "connections:\n  a:\n"
	for text, want := range map[string]string{
		"":                                   ":1: there is no connection",
		"conections:\n  a:\n":                `:1: the file has no setting "conections": did you mean connections?`,
		"connections:\n  - name: a\n":        ":2: connections must hold names",
		head + "  A:\n":                      ":3: A is also on line 2",
		head + "  b:\n":                      ":3: b has neither ksqldb nor kafka",
		head + "  b/c:\n":                    ":3: b/c: a name has",
		head + "\tcolor: red\n":              ":3: YAML is indented with spaces",
		head + "    color: red\n     x: y\n": ":4: mapping values are not allowed",
		head + "    color:\u00a0red\n    kafka: h\n":                                ":3: this line has a no-break space",
		head + "    color: #f00\n":                                                  ":3: color has no value",
		head + "    color: mauve\n":                                                 ":3: color: the colors are",
		head + "    read-only:\n":                                                   ":3: read-only has no value",
		head + "    read-only: ture\n":                                              ":3: read-only: it must be true or false",
		head + "    readonly: no\n    read-only: yes\n":                             ":4: read-only is also on line 3",
		head + "    url: http://h\n":                                                `:3: a has no setting "url": it takes color, read-only, ksqldb`,
		head + "    ksqldb:\n":                                                      ":3: ksqldb has no value",
		head + "    ksqldb: h:8088\n":                                               ":3: ksqldb: the URL must look like",
		head + "    ksqldb: [http://a, http://b]\n":                                 ":3: ksqldb must be one URL",
		head + "    ksqldb: http://u:1/hunter2@h\n":                                 ":3: ksqldb: the URL is not valid",
		head + "    ksqldb:\n      user: u\n":                                       ":3: ksqldb has no url",
		head + "    ksqldb: {url: http://h, password:hunter2}\n":                    `:3: ksqldb has no setting "password:"`,
		head + "    ksqldb:\n      url: http://h\n      password: hunter2\n":        ":5: password: a password needs a user",
		head + "    ksqldb:\n      url: http://h\n      password: *hunter2\n":       ":5: a value that begins with * needs quotes",
		head + "    ksqldb:\n      url: http://h\n      password: !hunter2\n":       ":5: a value that begins with ! needs quotes",
		head + "    ksqldb:\n      url: http://h\n      token: {env: TEST_UNSET}\n": ":5: the environment variable TEST_UNSET is not set",
		head + "    ksqldb:\n      url: http://h\n      token: Bearer hunter2\n":    ":5: token: a token is one word",
		head + "    ksqldb:\n      url: http://h\n      ca: ca.pem\n":               ":4: url: certificates are given",
		head + "    ksqldb:\n      url: https://h\n      ca: none.pem\n":            ":5: open ",
		head + "    ksqldb:\n      url: https://h\n      ca: password\n":            ":5: ca: it holds no certificate",
		head + "    ksqldb:\n      url: https://h\n      cert: client.pem\n":        ":5: cert: it and its key are not a pair",
		head + "    kafka: http://h:9092\n":                                         ":3: kafka: each broker must look like",
		head + "    kafka: {brokers: h, user: u, password: hunter2}\n":              ":3: user: a user needs a SASL mechanism",
		head + "    kafka: {brokers: h, sasl: GSSAPI}\n":                            ":3: sasl: the mechanisms are",
		head + "    schema-registry: http://h\n":                                    ":3: schema-registry: a registry decodes",
		head + "    secrets: {A: hunter2}\n":                                        ":3: secrets are for the connectors",
		head + "    ksqldb: http://h\n    kafka: h\n  a-local:\n":                   ":5: a-local is also the name",
		head + "---\n" + head:                                                       ":3: a second document",
		"connections:\n  a: &a\n    <<: {<<: *a}\n":                                 ":2: a cannot merge itself",
		strings.Repeat("#\n", maxFileSize):                                          ": it is over the limit of 1 MiB",
	} {
		_, err := readAll(t, text)
		if err == nil || !strings.Contains(err.Error(), "w.yaml"+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.200s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestOneConnectionNeedsNoneOfTheOthersSecrets(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w.yaml")
	if err := os.WriteFile(path, []byte("connections:\n  a: {kafka: h}\n  b: {ksqldb: {env: TEST_UNSET}}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if s, err := file.One("A"); err != nil || s.Where() != "h:9092" {
		t.Errorf("got %q, %v", s.Where(), err)
	}
	if _, err := file.One(""); err == nil || !strings.HasSuffix(err.Error(), "--connection: a, b") {
		t.Errorf("with no name: %v", err)
	}
}

func TestTheManualsFileIsValid(t *testing.T) {
	manual, err := os.ReadFile("../../docs/connections.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(manual))[1]
	for _, variable := range regexp.MustCompile(`env: (\w+)`).FindAllStringSubmatch(example, -1) {
		t.Setenv(variable[1], "s3cret")
	}
	all, err := readAll(t, regexp.MustCompile(`file: [^}]+`).ReplaceAllString(example, "file: password"))
	if err != nil || len(all) != 3 {
		t.Errorf("%d connections: %v", len(all), err)
	}
}
