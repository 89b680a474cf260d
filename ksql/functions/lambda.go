package functions

import (
	"cmp"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/types"
)

const lambdaDoc = " If the lambda fails for one element, as arithmetic on NULL does, the whole result is NULL."

var lambdaFunctions = family(Scalar, lambdaCategory,
	define("TRANSFORM", "An array with a lambda applied to each element, or a map with one lambda giving each new key and "+
		"another each new value. A map that would have a key twice, or a NULL value, is NULL."+lambdaDoc+sizeLimitDoc).
		takes("array ARRAY<T>, function LAMBDA (T) => R -> ARRAY<R>", perCall(transformArray)).
		takes("map MAP<K, V>, biFunction1 LAMBDA (K, V) => R, biFunction2 LAMBDA (K, V) => T -> MAP<R, T>", perCall(transformMap)).
		example("TRANSFORM(ARRAY[1, 2], x => x * 10)", "[10, 20]").
		example("TRANSFORM(MAP('a' := 1), (k, v) => UCASE(k), (k, v) => v + 1)", "{A=2}"),

	define("FILTER", "The elements of an array, or the entries of a map, for which a lambda is true. A map that would keep "+
		"a NULL value is NULL."+lambdaDoc).
		takes("array ARRAY<T>, function LAMBDA (T) => BOOLEAN -> ARRAY<T>", perCall(filterArray)).
		takes("map MAP<K, V>, biFunction LAMBDA (K, V) => BOOLEAN -> MAP<K, V>", perCall(filterMap)).
		example("FILTER(ARRAY[1, NULL, 3], x => x > 1)", "[3]").
		example("FILTER(MAP('a' := 1, 'b' := 2), (k, v) => v > 1)", "{b=2}"),

	define("REDUCE", "A state, after a lambda has folded each element or entry into it. The lambda must give exactly the "+
		"type of the initial state. A NULL array or map leaves the state as it is, and a NULL state gives NULL."+lambdaDoc).
		takes("list ARRAY<T>, initialState S, biFunction LAMBDA (S, T) => S -> S", perCall(reduce)).
		takes("map MAP<K, V>, initialState S, triFunction LAMBDA (S, K, V) => S -> S", perCall(reduce)).
		example("REDUCE(ARRAY[1, 2, 3], 0, (total, x) => total + x)", "6").
		example("REDUCE(MAP('ab' := 1, 'c' := 2), 0, (total, k, v) => total + LEN(k))", "3"),
)

var (
	errNullCondition = errors.New("the lambda gave NULL, where it must be true or false")
	errNullValue     = errors.New("the resulting map cannot have a NULL value")
)

// A caller calls a lambda without making a slice of arguments each time.
type caller struct {
	body Body
	args [3]types.Value
}

func (c *caller) call(args ...types.Value) (types.Value, error) {
	return c.body(c.args[:copy(c.args[:], args)])
}

// build is call for a part of a result, which it adds to the result's size.
func (c *caller) build(total *size, args ...types.Value) (types.Value, error) {
	v, err := c.call(args...)
	return v, cmp.Or(err, total.add(v))
}

func (c *caller) test(args ...types.Value) (bool, error) {
	v, err := c.call(args...)
	if err == nil && v.IsNull() {
		return false, errNullCondition
	}
	return v.Bool(), err
}

func transformArray(call Call) scalar {
	f := caller{body: call.Lambdas[0]}
	return tryUnary(func(elems []types.Value) (_ []types.Value, err error) {
		results, total := make([]types.Value, len(elems)), new(size)
		for i, elem := range elems {
			if results[i], err = f.build(total, elem); err != nil {
				return nil, err
			}
		}
		return results, nil
	})
}

func transformMap(call Call) scalar {
	newKey, newValue := caller{body: call.Lambdas[0]}, caller{body: call.Lambdas[1]}
	return tryUnary(func(entries []types.Entry) ([]types.Entry, error) {
		m, total := new(mapBuilder), new(size)
		for _, e := range entries {
			key, err := newKey.build(total, e.Key, e.Value)
			if err != nil {
				return nil, err
			}
			switch value, err := newValue.build(total, e.Key, e.Value); {
			case err != nil:
				return nil, err
			case value.IsNull():
				return nil, errNullValue
			case !m.put(key, value):
				return nil, fmt.Errorf("two entries get the key %.60s", key)
			}
		}
		return m.entries, nil
	})
}

func filterArray(call Call) scalar {
	condition := caller{body: call.Lambdas[0]}
	return tryUnary(func(elems []types.Value) (kept []types.Value, _ error) {
		for _, elem := range elems {
			switch keep, err := condition.test(elem); {
			case err != nil:
				return nil, err
			case keep:
				kept = append(kept, elem)
			}
		}
		return kept, nil
	})
}

func filterMap(call Call) scalar {
	condition := caller{body: call.Lambdas[0]}
	return tryUnary(func(entries []types.Entry) (kept []types.Entry, _ error) {
		for _, e := range entries {
			switch keep, err := condition.test(e.Key, e.Value); {
			case err != nil:
				return nil, err
			case keep && e.Value.IsNull():
				return nil, errNullValue
			case keep:
				kept = append(kept, e)
			}
		}
		return kept, nil
	})
}

func reduce(call Call) scalar {
	next := caller{body: call.Lambdas[0]}
	return tryBinary(func(collection, state types.Value) (_ types.Value, err error) {
		if state.IsNull() {
			return null, nil
		}
		for _, elem := range collection.Elems() {
			if state, err = next.call(state, elem); err != nil {
				return null, err
			}
		}
		for _, e := range InJavaOrder(collection.Entries()) {
			if state, err = next.call(state, e.Key, e.Value); err != nil {
				return null, err
			}
		}
		return state, nil
	})
}
