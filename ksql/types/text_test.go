package types

import "testing"

func TestValueString(t *testing.T) {
	v := NewStruct([]Value{
		NewArray([]Value{NewBoolean(true), {}}),
		NewMap([]Entry{{NewString("k"), NewDouble(2)}, {NewString(""), NewDecimal(decimal(t, "1e-8"))}}),
		NewBytes([]byte("a")), NewBigint(-3), NewTime(60_000), NewDate(-1), NewTimestamp(1),
	})
	const want = "([true, NULL], {k=2.0, =0.00000001}, YQ==, -3, 00:01, 1969-12-31, 1970-01-01T00:00:00.001)"
	if got := v.String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
