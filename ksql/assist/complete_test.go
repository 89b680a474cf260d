package assist

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// Lists have two spaces between their options. If want ends in …, there may be
// others, in any order, but none of those in not.
var completions = []struct{ text, want, not string }{
	{"^", "SELECT  CREATE  INSERT INTO  SHOW  PRINT  …", "FROM  ORDERS"},
	{"SHOW STREAMS; ^", "SELECT  …", "EXTENDED"},
	{"CREATE OR ^", "REPLACE", ""},
	{"CREATE STREAM IF ^", "NOT EXISTS", ""},
	{"CREATE STREAM S ^", "WITH  AS SELECT", ""},
	{"CREATE STREAM S (A INT) ^", "WITH", ""},
	{"LIST TOPICS ^", "EXTENDED", ""},
	{"DROP TABLE ^", "HOURLY  USERS  IF EXISTS", ""},
	{"DROP STREAM IF EXISTS ORDERS ^", "DELETE TOPIC", ""},
	{"DROP TYPE IF EXISTS ^", "MONEY", ""},
	{"DESCRIBE ^", "ORDERS  `odd-one`  STREAMS  FUNCTION  …", ""},
	{"DESCRIBE FUNCTION ^", "ABS  COUNT  …", "ABS("},
	{"ALTER STREAM ORDERS ^", "ADD COLUMN", ""},
	{"ALTER STREAM ORDERS ADD COLUMN X ^", "BIGINT  MONEY  …", ""},
	{"ALTER STREAM ORDERS ADD COLUMN X INT, ^", "ADD COLUMN", ""},
	{"ASSERT TOPIC 'x' TIMEOUT 3 ^", "MILLISECONDS  SECONDS  MINUTES  HOURS  DAYS", ""},
	{"UNDEFINE ^", "src", ""},

	// Definitions.
	{"CREATE STREAM S (^", "", ""},
	{"CREATE STREAM S (A ^", "STRING  DECIMAL(  ARRAY<  MONEY  …", "KEY"},
	{"CREATE STREAM S (A DECIMAL(3, 1) ^", "KEY  HEADERS  HEADER", ""},
	{"CREATE TABLE S (A STRUCT<B INT, C ARRAY<INT>> ^", "PRIMARY KEY  HEADERS  HEADER", ""},
	{"CREATE TABLE S (A INT PRIMARY ^", "KEY", ""},
	{"CREATE STREAM S (A MAP<STRING, ^", "STRING  …", ""},
	{"CREATE STREAM S (A STRUCT<B INT, ^", "", ""},
	{"CREATE STREAM S (A STRUCT<B INT ^", "", ""},
	{"CREATE TYPE T AS ARRAY<^", "STRING  MONEY  …", ""},

	// Properties and topics.
	{"CREATE STREAM S (A INT) WITH (KAFKA_TOPIC='a', ^, PARTITIONS=1)", "VALUE_FORMAT=  WINDOW_TYPE=  …", "KAFKA_TOPIC=  PARTITIONS="},
	{"CREATE STREAM S WITH (KAF^='a') AS SELECT 1", "KAFKA_TOPIC  …", "WINDOW_TYPE  KAFKA_TOPIC="},
	{"CREATE STREAM S WITH (KAFKA_TOPIC='sh^, VALUE_FORMAT='JSON');", "'shop.orders'  'HOURLY'  …", ""},
	{"create stream s with (value_format=^", "'JSON'  'AVRO'  …", ""},
	{"CREATE STREAM S (A BIGINT, B INT, `c` STRING) WITH (TIMESTAMP='^", "'A'  '`c`'", ""},
	{"INSERT INTO ORDERS WITH (^", "QUERY_ID=", ""},
	{"CREATE SOURCE CONNECTOR C WITH ('con^", "'connector.class'=  …", "KAFKA_TOPIC="},
	{"CREATE SOURCE CONNECTOR C WITH ('quickstart' = ^", "'orders'  'pageviews'  'ratings'  'users'", ""},
	{"PRINT sh^", "'shop.orders'  …", "ORDERS"},
	{"PRINT 'users' ^", "FROM BEGINNING  INTERVAL  LIMIT", ""},
	{"SET '^", "'auto.offset.reset'  'ksql.output.topic.name.prefix'  …", "'ksql.streams.auto.offset.reset'  'ksql.service.id'"},
	{"SET 'auto.offset.reset' = '^", "'earliest'  'latest'", ""},

	// Clauses.
	{"SELECT * ^", "FROM", ""},
	{"SELECT ID ^ FROM ORDERS", "AS  …", "FROM  USERID"},
	{"SELECT ID AS ^", "", ""},
	{"SELECT * FROM ^", "HOURLY  ORDERS  USERS  `odd-one`  KSQL_PROCESSING_LOG", ""},
	{"SELECT * FROM ORDERS O ^", "JOIN  WHERE  EMIT CHANGES  LIMIT  …", "HAVING  EMIT FINAL  AS"},
	{"SELECT * FROM ORDERS ^ EMIT CHANGES", "WHERE  …", "EMIT CHANGES"},
	{"SELECT * FROM ORDERS LEFT ^", "OUTER JOIN  JOIN", ""},
	{"SELECT * FROM ORDERS O JOIN USERS U ^", "ON  WITHIN", ""},
	{"SELECT * FROM ORDERS O JOIN ORDERS P WITHIN 1 HOUR ^", "GRACE PERIOD  ON", ""},
	{"SELECT * FROM ORDERS WINDOW HOPPING (SIZE 1 MINUTE, ^", "ADVANCE BY", ""},
	{"SELECT * FROM ORDERS WINDOW SESSION (1 MINUTE, ^", "RETENTION  GRACE PERIOD", ""},
	{"SELECT * FROM ORDERS WINDOW SESSION (1 MINUTE) GROUP BY ID ^", "HAVING  EMIT CHANGES  EMIT FINAL  LIMIT", ""},
	{"CREATE STREAM S AS SELECT * FROM ORDERS PARTITION BY ID ^", "EMIT CHANGES", ""},
	{"SELECT * FROM ORDERS EMIT ^", "CHANGES  FINAL", ""},
	{"SELECT * FROM ORDERS WHERE ID IS NOT ^", "NULL  DISTINCT FROM", ""},
	{"SELECT CASE WHEN A THEN CASE WHEN B THEN 1 END ^", "WHEN  ELSE  END  …", "THEN  FROM"},
	{"SELECT CAST(ID AS ^", "BIGINT  …", "ID"},

	// Columns and fields.
	{"SELECT ^ FROM ORDERS", "ID  TOTAL  ROWTIME  ORDERS.  COUNT(  EXPLODE(  PI()  ${region}  …", "REGION  WINDOWSTART"},
	{"SELECT ^", "ID  REGION  …", ""},
	{"SELECT PLACED * ^ FROM ORDERS", "PLACED  …", "FROM"},
	{"SELECT AB^(1) FROM ORDERS", "ABS  …", "ABS("},
	{"SELECT * FROM ORDERS WHERE ^", "ID  ABS(  …", "COUNT(  EXPLODE("},
	{"SELECT ^ FROM ORDERS O JOIN USERS AS U ON O.USERID = U.USERID", "ID  REGION  O.USERID  U.USERID  U.ROWTIME  O.  …", "USERID  ROWTIME"},
	{"SELECT U.^ FROM ORDERS O JOIN USERS U ON", "USERID  REGION  ROWTIME  ROWPARTITION  ROWOFFSET", ""},
	{"SELECT * FROM ORDERS O JOIN USERS U ON ^ JOIN HOURLY H ON 1 = 1", "REGION  …", "N  H."},
	{"SELECT ^ FROM HOURLY", "N  WINDOWSTART  …", ""},
	{"SELECT ^ FROM ORDERS WINDOW SESSION (1 HOUR) GROUP BY ID", "WINDOWEND  …", ""},
	{"SELECT MAX(^) FROM ORDERS WINDOW SESSION (1 HOUR) GROUP BY ID", "PLACED  …", "WINDOWEND  COUNT("},
	{"SELECT ID FROM ORDERS WINDOW SESSION (1 HOUR) WHERE ^", "PLACED  …", "WINDOWEND"},
	{"SELECT TOTAL->^ FROM ORDERS", "AMOUNT  CURRENCY", ""},
	{"SELECT 1 + O.ITEMS[ABS(1)]->MAKER->^ FROM ORDERS O", "NAME  COUNTRY", ""},
	{"SELECT NOTES['a']->^ FROM ORDERS", "TEXT", ""},
	{"SELECT EXPLODE(ITEMS)->^ FROM ORDERS", "SKU  MAKER", ""},
	{"SELECT LATEST_BY_OFFSET(TOTAL)->^ FROM ORDERS", "AMOUNT  CURRENCY", ""},
	{"SELECT CAST(NULL AS MONEY)->^ FROM ORDERS", "AMOUNT  CURRENCY", ""},
	{"SELECT TRANSFORM(ITEMS, X => X->^) FROM ORDERS", "SKU  MAKER", ""},
	{"SELECT REDUCE(NOTES, TOTAL, (S, K, V) => V->^) FROM ORDERS", "TEXT", ""},
	{"SELECT ID->^ FROM ORDERS", "", ""},
	{"SELECT TIMESTAMPADD(^", "HOURS  …", ""},
	{"INSERT INTO USERS (USERID, ^", "REGION  ROWTIME", ""},
	{"INSERT INTO USERS VALUES (^", "NULL  PI()  …", "REGION  COUNT("},
	{"SELECT ^ FROM ${src}", "REGION  …", "ID"},

	// Quotes and letter case.
	{"SELECT ^ FROM `odd-one`", "`group`  `user-id`  `SIZE`  `odd-one`.  …", ""},
	{"SELECT `group`->^ FROM `odd-one`", "`size`", ""},
	{"SELECT `us^ FROM `odd-one`", "`user-id`  …", "ABS(  CASE"},
	{"select o.^ from `odd-one` o", "`group`  `user-id`  `SIZE`  rowtime  rowpartition  rowoffset", ""},
	{"SELECT ^ FROM orders", "id  CASE  ABS(  …", ""},
	{"select * from orders ^", "where  …", ""},

	// Broken text.
	{"SELECT ABS((, , FROM ORDERS WHERE TOTAL->^", "AMOUNT  CURRENCY", ""},
	{"SELECT TOTAL->^ , ) ( FROM ORDERS WHERE", "AMOUNT  CURRENCY", ""},
	{"SELECT * FROM USERS\nSELECT ^ FROM ORDERS\nSELECT * FROM HOURLY", "ID  …", "REGION  N"},
	{"SELECT ^ FROM NOWHERE", "ABS(  …", "ID"},

	// Where nothing fits.
	{"SELECT -- I^\n FROM ORDERS", "", ""},
	{"SELECT /* ${^ */ FROM ORDERS", "", ""},
	{"SELECT 'I^' FROM ORDERS", "", ""},
	{"SELECT 'costs 3 $^' FROM ORDERS", "", ""},
	{"SELECT 1.^ FROM ORDERS", "", ""},
	{"SELECT 'in ${r^' FROM ORDERS", "${region}  ${src}", ""},
}

func shopCatalog(t *testing.T) *Catalog {
	return applied(read(t, engineWith(t, shop)), "DEFINE src = 'users'; DEFINE REGION = 'hidden';UNDEFINE region;")
}

func list(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "  "), func(item string) bool { return item == "" })
}

func TestComplete(t *testing.T) {
	catalog := shopCatalog(t)
	for _, c := range completions {
		got := inserts(cursorIn(catalog, c.text))
		want, open := strings.CutSuffix(c.want, "…")
		missing := slices.DeleteFunc(list(want), func(item string) bool { return slices.Contains(got, item) })
		unwanted := slices.DeleteFunc(list(c.not), func(item string) bool { return !slices.Contains(got, item) })
		if len(missing)+len(unwanted) > 0 || !open && !slices.Equal(got, list(want)) {
			t.Errorf("%s\nlacks %q and has %q in %.400s", c.text, missing, unwanted, strings.Join(got, "  "))
		}
	}
}

func TestWhatAnOptionReplaces(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT us^er":                        "us",
		"SELECT a ^":                          "",
		"SELECT é, a.b^":                      "b",
		"PRINT 'shop.^orders' LIMIT 1":        "'shop.orders'",
		"WITH (KAFKA_TOPIC='s^, FORMAT='a')":  "'s",
		"SELECT `user-^id` FROM s":            "`user-id`",
		"SELECT 'from ${re^gion} to ${other}": "${region}",
	} {
		c := cursorIn(Unread(), text)
		if got := c.Complete().Span.In(c.Text); got != want {
			t.Errorf("%s: replaces %q, want %q", text, got, want)
		}
	}
}

// The forms repeat the parser's grammar, so this writes statements from options
// alone and checks that the parser misses nothing but their ends.
func TestTheParserTakesWhatIsOffered(t *testing.T) {
	catalog, random := shopCatalog(t), rand.New(rand.NewPCG(1, 2))
	starts := []string{"", "CREATE STREAM S", "CREATE TABLE S (A", "SELECT * FROM ORDERS", "SELECT ID FROM ORDERS O JOIN USERS U", "SELECT * FROM USERS WHERE REGION"}
	for range 1500 {
		text := starts[random.IntN(len(starts))]
		for range 10 {
			options := slices.DeleteFunc(cursorIn(catalog, text+" ^").Complete().Options, func(o Option) bool {
				return o.Kind == Function || o.Kind == Alias || o.Kind == Type && o.Label != o.Insert || needsMore(o.Label)
			})
			if len(options) == 0 {
				break
			}
			text += " " + options[random.IntN(len(options))].Insert
			_, err := syntax.ParseStatement(text)
			if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.Span.Start < len(text) {
				t.Fatalf("%s\n%v", text, err)
			}
		}
	}
}

// needsMore reports the options after which the parser wants a bracket, or
// looks further ahead than the text goes.
func needsMore(label string) bool {
	return slices.Contains([]string{"IN", "CAST", "ARRAY", "MAP", "STRUCT", "WITH", "SOURCE", "FUNCTION"}, label)
}

func TestThePlannerTakesEachProperty(t *testing.T) {
	for _, pr := range sourceProperties {
		tree, err := syntax.ParseStatement("CREATE STREAM s (a INT) WITH (" + pr.name + "=" + pr.example + ")")
		check(t, err)
		_, err = plan.Declare(tree.(*syntax.CreateSource), plan.Env{}, nil)
		if strings.Contains(err.Error(), "not a property") {
			t.Error(err)
		}
	}
}

func TestAnyPlaceInAnyTextHasAnAnswer(t *testing.T) {
	catalog, random := shopCatalog(t), rand.New(rand.NewPCG(3, 4))
	var words []string
	for _, c := range completions {
		for token := range syntax.Scan(strings.ReplaceAll(c.text, "^", "")) {
			words = append(words, token.Text)
		}
	}
	for range 4000 {
		c := cursorIn(catalog, completions[random.IntN(len(completions))].text)
		for range random.IntN(4) {
			from := random.IntN(len(c.Text) + 1)
			to := min(len(c.Text), from+random.IntN(6))
			c.Text = c.Text[:from] + " " + words[random.IntN(len(words))] + " " + c.Text[to:]
		}
		c.At = random.IntN(len(c.Text) + 1)
		completion := c.Complete()
		if span := completion.Span; span.Start > c.At || span.End < c.At || span.End > len(c.Text) {
			t.Fatalf("%q at %d replaces %v", c.Text, c.At, span)
		}
		c.Hover()
		c.Call()
		applied(catalog, c.Text)
	}
}
