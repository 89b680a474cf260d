package datagen_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/datagen"
)

type (
	properties = map[string]string
	set        = map[string]bool
)

const jsonConverter = "org.apache.kafka.connect.json.JsonConverter"

func parse(changes properties) (*datagen.Config, error) {
	config := properties{
		"connector.class":                datagen.Class,
		"kafka.topic":                    "users",
		"quickstart":                     "Users",
		"random.seed":                    "1",
		"key.converter":                  "org.apache.kafka.connect.storage.StringConverter",
		"value.converter":                jsonConverter,
		"value.converter.schemas.enable": "false",
	}
	maps.Copy(config, changes)
	return datagen.Parse(config)
}

func task(t *testing.T, changes properties, index int, count int64) *datagen.Task {
	t.Helper()
	config, err := parse(changes)
	if err != nil {
		t.Fatal(err)
	}
	task, err := config.Task(nil, index, count)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func take(t *testing.T, from *datagen.Task, n int) []datagen.Record {
	t.Helper()
	records := make([]datagen.Record, n)
	for i := range records {
		var err error
		if records[i], err = from.Next(); err != nil {
			t.Fatal(err)
		}
	}
	return records
}

func TestUsers(t *testing.T) {
	shape := regexp.MustCompile(`^\{"registertime":(\d{13}),"userid":"(User_[1-9])","regionid":"(Region_[1-9])","gender":"(MALE|FEMALE|OTHER)"\}$`)
	combinations := set{}
	for _, r := range take(t, task(t, nil, 0, 0), 3000) {
		m := shape.FindStringSubmatch(string(r.Value))
		if m == nil || m[1] < "1487715775521" || m[1] > "1519273364599" || m[2] != string(r.Key) {
			t.Fatalf("key %s, value %s", r.Key, r.Value)
		}
		combinations[m[2]+m[3]+m[4]] = true
	}
	if len(combinations) != 9*9*3 {
		t.Errorf("saw %d combinations of user, region and gender", len(combinations))
	}
}

func TestPageviews(t *testing.T) {
	shape := regexp.MustCompile(`^\{"viewtime":(\d+),"userid":"User_[1-9]","pageid":"Page_([1-9]\d)"\}$`)
	pages := set{}
	for i, r := range take(t, task(t, properties{"quickstart": "pageviews"}, 0, 0), 2000) {
		m := shape.FindStringSubmatch(string(r.Value))
		if m == nil || m[1] != fmt.Sprint(1+10*i) || m[1] != string(r.Key) {
			t.Fatalf("record %d: key %s, value %s", i, r.Key, r.Value)
		}
		pages[m[2]] = true
	}
	if len(pages) != 90 {
		t.Errorf("saw %d pages", len(pages))
	}
}

func TestRatings(t *testing.T) {
	shape := regexp.MustCompile(`^\{"rating_id":(\d+),"user_id":(-1|1?\d),"stars":([1-4]),"route_id":([1-9]\d{0,3}),"rating_time":(\d+),` +
		`"channel":"(web|iOS|ios|iOS-test|android)","message":"([^"]+)"\}$`)
	users, stars, channels, messages := set{}, set{}, set{}, set{}
	for i, r := range take(t, task(t, properties{"quickstart": "ratings"}, 0, 0), 2000) {
		m := shape.FindStringSubmatch(string(r.Value))
		if m == nil || m[1] != fmt.Sprint(1+i) || m[1] != string(r.Key) || m[4] == "9999" || m[5] != fmt.Sprint(1+12*i) {
			t.Fatalf("record %d: key %s, value %s", i, r.Key, r.Value)
		}
		users[m[2]], stars[m[3]], channels[m[6]], messages[m[7]] = true, true, true, true
	}
	if got := [...]int{len(users), len(stars), len(channels), len(messages)}; got != [...]int{21, 4, 5, 11} {
		t.Errorf("saw %v users, stars, channels and messages", got)
	}
}

func TestOrders(t *testing.T) {
	shape := regexp.MustCompile(`^\{"ordertime":(\d{13}),"orderid":(\d+),"itemid":"Item_[1-9]\d{0,2}","orderunits":(?:0\.[1-9]|[1-9]\.)\d*,` +
		`"address":\{"city":"City_([1-9]{0,2})","state":"State_[1-9]{0,2}","zipcode":([1-9]\d{4})\}\}$`)
	cities := set{}
	for i, r := range take(t, task(t, properties{"quickstart": "orders"}, 0, 0), 3000) {
		m := shape.FindStringSubmatch(string(r.Value))
		if m == nil || m[1] < "1487715775521" || m[1] > "1519273364599" || m[2] != fmt.Sprint(i) || m[2] != string(r.Key) || m[4] == "99999" {
			t.Fatalf("record %d: key %s, value %s", i, r.Key, r.Value)
		}
		cities[m[3]] = true
	}
	if len(cities) != 1+9+81 {
		t.Errorf("saw %d cities", len(cities))
	}
}

func TestStructAsKey(t *testing.T) {
	for converter, want := range map[string]string{
		datagen.StringConverter: `^Struct\{city=City_\d*,state=State_\d*,zipcode=\d{5}\}$`,
		jsonConverter:           `^\{"schema":\{"type":"struct",.*"name":"ksql.address"\},"payload":\{"city":"City_`,
	} {
		r := take(t, task(t, properties{"quickstart": "orders", "schema.keyfield": "address", "key.converter": converter}, 0, 0), 1)[0]
		if !regexp.MustCompile(want).Match(r.Key) {
			t.Errorf("%s wrote %s", converter, r.Key)
		}
	}
}

func TestJSONIsWrappedWithItsSchemaByDefault(t *testing.T) {
	r := take(t, task(t, properties{
		"quickstart": "pageviews", "schema.keyfield": "userid", "key.converter": jsonConverter, "value.converter.schemas.enable": "",
	}, 0, 0), 1)[0]
	for want, got := range map[string][]byte{
		`{"schema":{"type":"string","optional":false},"payload":"User_`: r.Key,
		`{"schema":{"type":"struct","fields":[{"type":"int64","optional":false,"field":"viewtime"},` +
			`{"type":"string","optional":false,"field":"userid"},{"type":"string","optional":false,"field":"pageid"}],` +
			`"optional":false,"name":"ksql.pageviews"},"payload":{"viewtime":1,`: r.Value,
	} {
		if !strings.HasPrefix(string(got), want) || !json.Valid(got) {
			t.Errorf("got %s, want it to begin %s", got, want)
		}
	}
}

func TestWaitsAreBelowTheInterval(t *testing.T) {
	for interval, want := range map[string]time.Duration{"": 499 * time.Millisecond, "3": 2 * time.Millisecond, "0": 0} {
		var longest time.Duration
		for _, r := range take(t, task(t, properties{"max.interval": interval}, 0, 0), 5000) {
			longest = max(longest, r.Wait)
		}
		if longest != want {
			t.Errorf("max.interval %q: the longest wait is %s, want %s", interval, longest, want)
		}
	}
}

func TestResumedTaskGoesOnToTheSameEnd(t *testing.T) {
	config := properties{"quickstart": "pageviews", "iterations": "10"}
	whole, resumed := take(t, task(t, config, 0, 0), 10), task(t, config, 0, 6)
	if rest := take(t, resumed, 4); !reflect.DeepEqual(rest, whole[6:]) {
		t.Errorf("got %s, want %s", rest, whole[6:])
	}
	if _, err := resumed.Next(); !errors.Is(err, datagen.ErrFinished) || resumed.Count() != 10 {
		t.Errorf("after %d records: %v", resumed.Count(), err)
	}
}

func TestTasksAndUnseededRunsDiffer(t *testing.T) {
	unseeded := properties{"random.seed": ""}
	for name, pair := range map[string][2]*datagen.Task{
		"tasks":    {task(t, nil, 0, 0), task(t, nil, 1, 0)},
		"unseeded": {task(t, unseeded, 0, 0), task(t, unseeded, 0, 0)},
	} {
		if reflect.DeepEqual(take(t, pair[0], 5), take(t, pair[1], 5)) {
			t.Errorf("%s gave the same records", name)
		}
	}
}

func TestBadConfigurationNamesTheProperty(t *testing.T) {
	for want, changes := range map[string]properties{
		"needs 'connector.class'":        {"connector.class": ""},
		"only the datagen connector":     {"connector.class": "io.confluent.connect.jdbc.JdbcSourceConnector"},
		"needs 'kafka.topic'":            {"kafka.topic": ""},
		"'kafka.topic': topic name":      {"kafka.topic": "a b"},
		"in lower case and in quotes":    {"quickstart": "", "QUICKSTART": "users"},
		"orders, pageviews, ratings":     {"quickstart": "planets"},
		"cannot both be set":             {"schema.string": "{}"},
		"'schema.filename' is not":       {"quickstart": "", "schema.filename": "a.avsc"},
		"has only registertime, userid":  {"schema.keyfield": "USERID"},
		"needs 'key.converter'":          {"key.converter": ""},
		"ProtobufConverter' is not":      {"key.converter": datagen.ProtobufConverter},
		"StringConverter' is not":        {"value.converter": datagen.StringConverter},
		"converter.schema.registry.url":  {"value.converter": datagen.AvroConverter},
		"must be true or false":          {"value.converter.schemas.enable": "no"},
		"'max.interval' must be a whole": {"max.interval": "1s"},
		"'tasks.max' must be from 1":     {"tasks.max": "0"},
	} {
		if _, err := parse(changes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", changes, err, want)
		}
	}
}
