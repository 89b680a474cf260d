package sandbox

import (
	"strings"
	"testing"

	"go.starlark.net/starlark"
)

// The plain interpreter is the reference for what rewritten code gives, and for how it fails.
func TestRewritingKeepsTheMeaning(t *testing.T) {
	for _, lines := range []string{
		"return 1 + 2 * 3 - 4 // 3 % 2, 7 / 2, 6 & 3 | 8 ^ 1, 1 << 4 >> 1, -(1 + 1), ~1, not 1 > 2",
		"return 1 in [1], 1 not in (1,), 'a' in 'cab', 2 in {1: 2}, 1 == 1.0, 'a' != 1, [1] <= [2]",
		"return 0 and fail(), 1 or fail(), 1 if 2 >= 1 else fail()",
		"a = [1]\nb = a\na += (2,)\na = a + [3]\nreturn a, b",
		"a = {1: 2}\nb = a\na |= {3: 4}\nreturn b",
		"n = 7\nn -= 1; n *= 3; n //= 2; n %= 5; n <<= 3; n >>= 1; n &= 31; n ^= 1; n |= 2; (n) += 1; n /= 8\nreturn n",
		"calls, d = [], {1: 'a%s'}\ndef key():\n  calls.append(0)\n  return 1\nd[key()] %= 'b'\nreturn d, calls",
		"a = [[1], [2]]\ndef g():\n  a[1][0] += 10\n  return 5\na[0][0] += g()\nreturn a",
		"def g(a, b = 1 + 1, *rest, c = 3, **named): return a, b, rest, c, named\nreturn g(1), g(1, c = 2 * 2, *[5, 6], **{'z': 1})",
		"a, (b, c) = 1, [2, 3]\nd = {}\nd[a + 1], e = 4, 5\nfor d[b + c] in [9]: pass\nreturn d, e",
		"return [x * y for x in range(4) if x % 2 for y in [1, 2][::-1]], {k + 'x': 1 for k in 'ab'.elems()}",
		"return sorted(['bb', 'a'], key = len), max([1, 2], key = lambda n: -n), dict(key = len)['key'] == len",
		"return '%s-%d' % ('a', 1), '{x}'.format(x = 1), 'a b'.split(), 'ab' * 2, 'ab' * -1, '-'.join(['a', 'b']), 'abc'[1:]",
		"return [1] + 1", "return 1 < 'a'", "x += 1", "return {}['a']", "return len()", "return 1()", "a = [1]\na += 1", "'a'.x += 1",
	} {
		source := "def f():\n  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\nkeep(f())"
		var got, want string
		keeping := func(into *string) starlark.StringDict {
			return starlark.StringDict{"keep": starlark.NewBuiltin("keep", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
				*into = args.String()
				return starlark.None, nil
			})}
		}
		if _, err := starlark.ExecFileOptions(&dialect, &starlark.Thread{}, "f", source, keeping(&want)); err != nil {
			want = err.Error()
		}
		if err := Load("f", source, keeping(&got), func() []starlark.Value { return nil }); err != nil {
			_, got, _ = strings.Cut(err.Error(), ": ")
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", lines, got, want)
		}
	}
}
