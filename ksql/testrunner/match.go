package testrunner

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

// tolerance is how far a DOUBLE may be from the number that is expected.
const tolerance = 0.000001

// A matcher compares the JSON in a test file with a decoded key or value.
type matcher struct {
	// exactNames stops a member from also being looked up in upper case.
	exactNames bool
}

// match says where the first difference is, as a path that continues at.
func (m matcher) match(at string, expected, actual types.Value) error {
	switch {
	case expected.Kind() == types.Array && actual.Kind() == types.Array:
		return m.matchArray(at, expected.Elems(), actual.Elems())
	case expected.Kind() == types.Map && actual.Kind() == types.Map:
		return m.matchObject(at, expected, actual)
	case matchScalar(expected, actual):
		return nil
	default:
		return differs(at, show(actual), show(expected))
	}
}

func differs(what string, actual, expected any) error {
	return fmt.Errorf("%s is %v, expected %v", what, actual, expected)
}

func (m matcher) matchArray(at string, expected, actual []types.Value) error {
	if len(expected) != len(actual) {
		return differs("the length of "+at, len(actual), len(expected))
	}
	for i := range expected {
		if err := m.match(fmt.Sprintf("%s[%d]", at, i), expected[i], actual[i]); err != nil {
			return err
		}
	}
	return nil
}

func (m matcher) matchObject(at string, expected, actual types.Value) error {
	if want, got := len(expected.Entries()), len(actual.Entries()); want != got {
		return differs("the number of members of "+at, got, want)
	}
	for _, e := range expected.Entries() {
		name := e.Key.Text()
		found := member(actual, name)
		if found.IsNull() && !m.exactNames {
			found = member(actual, strings.ToUpper(name))
		}
		if err := m.match(at+"."+name, e.Value, found); err != nil {
			return err
		}
	}
	return nil
}

func matchScalar(expected, actual types.Value) bool {
	switch expected.Kind() {
	case types.Null:
		return actual.IsNull()
	case types.Boolean:
		return actual.Kind() == types.Boolean && actual.Bool() == expected.Bool()
	case types.String:
		return matchString(expected.Text(), actual)
	case types.Bigint:
		// Without a point, 100 is the decimal 1E2 too, but it is not 100.0.
		if exact := actual.Decimal(); exact != nil {
			return exact.Exponent >= 0 && exact.Cmp(apd.New(expected.Int(), 0)) == 0
		}
		return matchNumber(apd.New(expected.Int(), 0), actual)
	case types.Decimal:
		return matchNumber(expected.Decimal(), actual)
	default:
		return false
	}
}

func matchString(expected string, actual types.Value) bool {
	switch actual.Kind() {
	case types.String:
		return actual.Text() == expected
	case types.Bytes:
		return base64.StdEncoding.EncodeToString(actual.Bytes()) == expected
	case types.Decimal:
		exact, _, err := apd.NewFromString(expected)
		return err == nil && exact.Form == apd.Finite && matchNumber(exact, actual)
	default:
		return false
	}
}

func matchNumber(expected *apd.Decimal, actual types.Value) bool {
	switch actual.Kind() {
	case types.Integer, types.Bigint, types.Date, types.Time, types.Timestamp:
		var whole apd.Decimal
		expected.Modf(&whole, nil)
		return whole.Cmp(apd.New(actual.Int(), 0)) == 0
	case types.Double:
		f, err := expected.Float64()
		return err == nil && math.Abs(f-actual.Float()) < tolerance
	case types.Decimal:
		return expected.Exponent == actual.Decimal().Exponent && expected.Cmp(actual.Decimal()) == 0
	default:
		return false
	}
}
