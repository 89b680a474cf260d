package profile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/syntax"
)

func shapeOf(t *testing.T, values ...string) *profile.Shape {
	t.Helper()
	var shape profile.Shape
	for _, v := range values {
		if err := shape.AddJSON([]byte(v)); err != nil {
			t.Fatalf("%s: %v", v, err)
		}
	}
	return &shape
}

func TestTypesOfJSON(t *testing.T) {
	for values, want := range map[string]string{
		`1 ; null ; -7`:                        "BIGINT",
		`1 ; 1.5`:                              "DOUBLE",
		`1e3`:                                  "DOUBLE",
		`0.30000000000000004`:                  "DOUBLE",
		`9007199254740993`:                     "BIGINT",
		`9007199254740993 ; 0.5`:               "DECIMAL(40, 18)",
		`0.12345678901234567891`:               "DECIMAL(46, 26)",
		`18446744073709551615`:                 "DECIMAL(38, 0)",
		`1e999`:                                "STRING",
		`1e99999999999`:                        "STRING",
		`true ; false`:                         "BOOLEAN",
		`"007" ; 8`:                            "STRING",
		`{"a":1} ; [1]`:                        "STRING",
		`null`:                                 "STRING",
		`[]`:                                   "ARRAY<STRING>",
		`[[1],[]] ; [null,[2.5]]`:              "ARRAY<ARRAY<DOUBLE>>",
		`{}`:                                   "MAP<STRING, STRING>",
		`{"2024":1} ; {"2025":2}`:              "MAP<STRING, BIGINT>",
		`{"":{"a":1},"b":{"c":true}}`:          "MAP<STRING, STRUCT<A BIGINT, C BOOLEAN>>",
		`{"rowtime":1,"size":2}`:               "STRUCT<ROWTIME BIGINT, `size` BIGINT>",
		`{"a":{"b":1}} ; {"A":{"B":2.5}}`:      "STRUCT<A STRUCT<B DOUBLE>>",
		`{"id":1,"Id":"x"}`:                    "STRUCT<`id` BIGINT, `Id` STRING>",
		`{"id":"x","ID":1}`:                    "STRUCT<`id` STRING, ID BIGINT>",
		`{"id":"x","ID":1} ; {"id":"read it"}`: "STRUCT<`id` STRING, ID STRING>",
	} {
		if got := shapeOf(t, strings.Split(values, " ; ")...).Type().Spell(syntax.QuoteName); got != want {
			t.Errorf("%s is a %s, want %s", values, got, want)
		}
	}
}

func TestTypesOfText(t *testing.T) {
	for fields, want := range map[string]string{
		"1,,-2": "BIGINT", "1,2.50,1.0E7": "DOUBLE", "TRUE,false": "BOOLEAN", "true,1": "STRING",
		"10121,01234": "STRING", "+4420": "STRING", "12E3": "STRING", "1, 2": "STRING", "NaN": "STRING",
	} {
		var shape profile.Shape
		for field := range strings.SplitSeq(fields, ",") {
			shape.AddText(field)
		}
		if got := shape.Type().String(); got != want {
			t.Errorf("%s is a %s, want %s", fields, got, want)
		}
	}
}

func TestMembersThatNoColumnCanRead(t *testing.T) {
	shape := shapeOf(t, `{"":1," a":2,"ROWTIME":3,"rowOffset":4,"b":5}`)
	if got, want := shape.Columns().Spell(syntax.QuoteName), "`rowOffset` BIGINT, B BIGINT"; got != want {
		t.Errorf("the columns are %s, want %s", got, want)
	}
	if keys, more := shape.Unreadable(); !slices.Equal(keys, []string{"", " a", "ROWTIME"}) || more {
		t.Errorf("unreadable: %q, %v", keys, more)
	}
}

func TestAShapeIsBounded(t *testing.T) {
	var values []string
	for i := range profile.MaxMembers + 1 {
		values = append(values, fmt.Sprintf(`{"user%d":%d}`, i, i))
	}
	if got := shapeOf(t, values[:30]...).Type().String(); got != "MAP<STRING, BIGINT>" {
		t.Errorf("objects that share no key are a %s", got)
	}
	shape := shapeOf(t, values...)
	if _, more := shape.Unreadable(); !more || len(shape.Members()) != profile.MaxMembers {
		t.Errorf("%d members, and more is %v", len(shape.Members()), more)
	}
	deep := shapeOf(t, strings.Repeat("[", 500)+strings.Repeat("]", 500))
	if got := strings.Count(deep.Type().String(), "ARRAY"); got != 20 {
		t.Errorf("the type nests %d deep", got)
	}
}

func TestBadJSONChangesNothing(t *testing.T) {
	shape := shapeOf(t, `{"a":1}`)
	for _, bad := range []string{``, `{"a":"x",`, "{\"a\":\"\xff\"}"} {
		if shape.AddJSON([]byte(bad)) == nil {
			t.Errorf("%q was taken", bad)
		}
	}
	if got := shape.Columns().String(); got != "`A` BIGINT" {
		t.Errorf("the columns are %s", got)
	}
}
