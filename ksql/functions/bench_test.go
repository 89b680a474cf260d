package functions_test

import (
	"strings"
	"testing"
)

func BenchmarkCall(b *testing.B) {
	for _, sql := range []string{
		`EXTRACTJSONFIELD('{"id": 7, "tags": ["a", "b"], "ship": {"city": "Oslo", "geo": [59.9, 10.7]}}', '$.ship.city')`,
		`FORMAT_TIMESTAMP(FROM_UNIXTIME(1700000000000), 'yyyy-MM-dd HH:mm:ss', 'Europe/Oslo')`,
		`GEO_DISTANCE(59.91e0, 10.75e0, 60.39e0, 5.32e0)`,
		`POWER(1.05e0, 30e0)`,
		`REGEXP_EXTRACT('(\d+)ms', 'GET /api/v2/items/42 200 13ms', 1)`,
		`ROUND(3.14159e0, 2)`,
		`URL_EXTRACT_HOST('https://shop.example.com:8443/a/b.html?q=red&page=2#top')`,
	} {
		name, _, _ := strings.Cut(sql, "(")
		b.Run(name, func(b *testing.B) {
			call := must(prepare(sql, nil))
			b.ReportAllocs()
			for b.Loop() {
				must(call.Body(call.rows[0]))
			}
		})
	}
}
