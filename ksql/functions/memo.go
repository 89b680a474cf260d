package functions

import "strings"

// maxRemembered bounds the patterns that one call keeps, when they come from a column.
const maxRemembered = 64

// remembering returns compile with a cache. If the argument is a literal, it is
// compiled now; its error is still a row's, since ksqlDB accepts the statement.
func remembering[T any](arg Arg, compile func(string) (T, error)) func(string) (T, error) {
	if arg.Literal != nil {
		compiled, err := compile(arg.Literal.Text())
		return func(string) (T, error) { return compiled, err }
	}
	cache := map[string]T{}
	return func(source string) (T, error) {
		if compiled, ok := cache[source]; ok {
			return compiled, nil
		}
		compiled, err := compile(source)
		if err == nil {
			if len(cache) == maxRemembered {
				clear(cache)
			}
			cache[strings.Clone(source)] = compiled
		}
		return compiled, err
	}
}

// compiling is tryBinary for a function whose second argument is a pattern.
func compiling[A, R native, P any](compile func(string) (P, error), f func(A, P) (R, error)) scalar {
	return perCall(func(call Call) scalar {
		compiled := remembering(call.Args[1], compile)
		return tryBinary(func(a A, source string) (result R, _ error) {
			pattern, err := compiled(source)
			if err != nil {
				return result, err
			}
			return f(a, pattern)
		})
	})
}
