package functions

import (
	byteorder "encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sort"

	"ksqlworkbench/ksql/types"
)

var distinctAggregates = family(Aggregate, "AGGREGATE",
	define("COUNT_DISTINCT", "An estimate of the number of different values that are not NULL, by HyperLogLog. It is "+
		"usually exact up to a hundred, and about 1% off beyond. It cannot aggregate a table.").
		takes("val1 T -> BIGINT", fold(countDistinct)).
		example("COUNT_DISTINCT(x) -- x: 'a', 'b', NULL, 'a'", "2"),
)

// countDistinct's state is a sketch, as BYTES.
func countDistinct(call Call) (Aggregator, error) {
	t := call.Args[0].Type
	return Aggregator{
		Initial: types.NewBytes(nil),
		Add: eachNotNull(func(state, v types.Value) types.Value {
			return types.NewBytes(sketch(state.Bytes()).with(distinctHash(v, t)))
		}),
		Merge:     merging(func(a, b types.Value) types.Value { return types.NewBytes(sketch(a.Bytes()).merged(b.Bytes())) }),
		Result:    func(state types.Value) types.Value { return types.NewBigint(sketch(state.Bytes()).estimate()) },
		StateType: types.ArrayOf(types.Of(types.Integer)),
	}, nil
}

// A sketch holds the registers of a HyperLogLog that are not zero, in order, so
// that a small group takes little room. Each is two bytes of number, and a byte
// for the rarest run of leading zeros that its hashes have had.
type sketch []byte

const (
	registerBits = 14
	registers    = 1 << registerBits
	registerSize = 3
)

func (s sketch) number() uint16 { return byteorder.BigEndian.Uint16(s) }

func (s sketch) with(hash uint32) sketch {
	number := uint16(hash >> (32 - registerBits))
	run := byte(bits.LeadingZeros32(hash<<registerBits|1<<(registerBits-1)) + 1)
	at := registerSize * sort.Search(len(s)/registerSize, func(i int) bool { return s[i*registerSize:].number() >= number })
	after := s[at:]
	if len(after) > 0 && after.number() == number {
		if after[2] >= run {
			return s
		}
		after = after[registerSize:]
	}
	return slices.Concat(s[:at], sketch{byte(number >> 8), byte(number), run}, after)
}

func (s sketch) merged(other sketch) (both sketch) {
	for len(s) > 0 && len(other) > 0 {
		if other.number() < s.number() {
			s, other = other, s
		}
		run := s[2]
		if other.number() == s.number() {
			run, other = max(run, other[2]), other[registerSize:]
		}
		both, s = append(both, s[0], s[1], run), s[registerSize:]
	}
	return slices.Concat(both, s, other)
}

func (s sketch) estimate() int64 {
	empty := float64(registers - len(s)/registerSize)
	total := empty
	for i := 2; i < len(s); i += registerSize {
		total += 1 / float64(uint64(1)<<s[i])
	}
	estimate := 0.7213 / (1 + 1.079/registers) * registers * registers / total
	if estimate <= 2.5*registers && empty > 0 {
		// While registers are still empty, their number says more.
		estimate = registers * math.Log(registers/empty)
	}
	return int64(math.Round(estimate))
}

func distinctHash(v types.Value, t types.Type) uint32 {
	var number [8]byte
	switch v.Kind() {
	case types.Integer, types.Bigint:
		return murmur(byteorder.LittleEndian.AppendUint64(number[:0], uint64(v.Int())), 0)
	case types.Double:
		return murmur(byteorder.LittleEndian.AppendUint64(number[:0], math.Float64bits(v.Float())), 0)
	case types.Array, types.Map, types.Struct:
		v = types.NewBytes(appendJSON(nil, v, t))
	}
	text := v.String()
	return murmur([]byte(text), ^uint32(len(text)))
}

// murmur is MurmurHash2, from a starting state.
func murmur(data []byte, hash uint32) uint32 {
	const mixer = 0x5bd1e995
	for ; len(data) >= 4; data = data[4:] {
		k := byteorder.LittleEndian.Uint32(data) * mixer
		hash = hash*mixer ^ (k^k>>24)*mixer
	}
	for i, b := range data {
		hash ^= uint32(int8(b)) << (8 * (len(data) - 1 - i))
	}
	if len(data) > 0 {
		hash *= mixer
	}
	hash = (hash ^ hash>>13) * mixer
	return hash ^ hash>>15
}
