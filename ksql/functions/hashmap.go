package functions

import (
	"cmp"
	"math"
	"slices"

	"ksqlworkbench/ksql/types"
)

// InJavaOrder returns a map's entries in the order in which ksqlDB goes through
// them: that of a Java HashMap that was made for just so many.
func InJavaOrder(entries []types.Entry) []types.Entry {
	buckets := uint32(4)
	for len(entries) > int(buckets/4*3) {
		buckets *= 2
	}
	type placed struct {
		types.Entry
		bucket uint32
	}
	all := mapped(entries, func(e types.Entry) placed {
		hash := uint32(hashCode(e.Key))
		return placed{e, (hash ^ hash>>16) % buckets}
	})
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.bucket, b.bucket) })
	return mapped(all, func(p placed) types.Entry { return p.Entry })
}

// hashCode is that of the Java object in which ksqlDB holds a value, except
// for a STRUCT, whose hash there depends on memory addresses.
func hashCode(v types.Value) (hash int32) {
	switch v.Kind() {
	case types.Null, types.Integer:
		return int32(v.Int())
	case types.Boolean:
		if v.Bool() {
			return 1231
		}
		return 1237
	case types.Double:
		return longHash(int64(math.Float64bits(v.Float())))
	case types.Decimal:
		return decimalHash(v)
	case types.String:
		for _, unit := range toUnits(v.Text()) {
			hash = 31*hash + int32(unit)
		}
	case types.Bytes:
		hash = 1
		for _, b := range slices.Backward(v.Bytes()) {
			hash = 31*hash + int32(int8(b))
		}
	case types.Date:
		return longHash(v.Int() * types.MillisPerDay)
	case types.Array:
		return listHash(v.Elems())
	case types.Struct:
		return listHash(v.Fields())
	case types.Map:
		for _, e := range v.Entries() {
			hash += hashCode(e.Key) ^ hashCode(e.Value)
		}
	default:
		return longHash(v.Int())
	}
	return hash
}

func longHash(n int64) int32 { return int32(n ^ n>>32) }

func listHash(elems []types.Value) int32 {
	hash := int32(1)
	for _, elem := range elems {
		hash = 31*hash + hashCode(elem)
	}
	return hash
}

func decimalHash(v types.Value) (hash int32) {
	d := v.Decimal()
	digits := d.Coeff.Bytes()
	var word uint32
	for i, b := range digits {
		if word = word<<8 | uint32(b); (len(digits)-1-i)%4 == 0 {
			hash, word = 31*hash+int32(word), 0
		}
	}
	return 31*hash*int32(d.Sign()) - d.Exponent
}
