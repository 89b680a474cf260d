package notebooks

import (
	"strings"
	"testing"
)

func TestRenderProse(t *testing.T) {
	tests := []struct{ prose, want, never string }{
		{"| a |\n|--:|\n| 1 |", `<td align="right">1</td>`, "style="},
		{"~~a~~ https://example.com\n- [x] b", `<del>a</del> <a href="https://example.com">`, "[x]"},
		{"![map](img/map.png)", `<img src="img/map.png" alt="map">`, "!["},
		{"an ARRAY<STRING> column", "ARRAY&lt;STRING&gt; column", "<STRING"},
		{"<script>\nalert(1)\n</script>", "alert(1)\n&lt;/script&gt;", "<script"},
		{"a <img src=x onerror=alert(1)>", "&lt;img", "<img"},
		{"<!-- a -->\nb <!-- c -->", "<p>b </p>", "--"},
		{"<!-- expect -->\n| a |\n|---|", "checks</p>\n<table>", "--"},
		{"<!-- a --><script>b</script>", "&lt;script", "<script"},
		{"[a](javascript:alert(1))", `href=""`, "alert"},
		{"[a](JaVaScRiPt:alert(1))", `href=""`, "alert"},
		{"[a](&#106;avascript&colon;alert(1))", `href=""`, "alert"},
		{"[a](<java\tscript:alert(1)>)", "java%09script", "\t"},
		{"[a](< javascript:alert(1)>)", "%20javascript", `" java`},
		{"<javascript:alert(1)>", `href=""`, `href="j`},
		{"![a](data:text/html,x)", `src=""`, "data:"},
		{"```\"><script>\n```", "&quot;&gt;&lt;script&gt;", "<script"},
	}
	for _, test := range tests {
		if got := RenderProse(test.prose); !strings.Contains(got, test.want) || strings.Contains(got, test.never) {
			t.Errorf("%q gives %q, want %q and no %q", test.prose, got, test.want, test.never)
		}
	}
}
