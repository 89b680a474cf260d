package functions

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ksqlworkbench/ksql/functions/internal/javamath"
	"ksqlworkbench/ksql/types"
)

var otherFunctions = family(Scalar, "OTHER",
	define("AS_VALUE", "Its argument, as a value column. Use it to copy a key into a record's value.").
		takes("keyColumn T -> T", unary(identity)).
		example("AS_VALUE(42)", "42"),

	define("GEO_DISTANCE", "The distance between two places along the surface of a round Earth, in 'KM' unless the unit is "+
		"'MILES'. Places are in degrees; a latitude past 90 or a longitude past 180 gives NULL.").
		takes("lat1 DOUBLE, lon1 DOUBLE, lat2 DOUBLE, lon2 DOUBLE, units VARCHAR -> DOUBLE", raw(geoDistance)).
		defaults(types.NewString("KM")).
		example("ROUND(GEO_DISTANCE(59.91, 10.75, 60.39, 5.32))", "305").
		example("ROUND(GEO_DISTANCE(59.91, 10.75, 60.39, 5.32, 'miles'))", "190"),
)

func geoDistance(args []types.Value) (types.Value, error) {
	if slices.ContainsFunc(args[:4], types.Value.IsNull) {
		return null, nil
	}
	lat1, lon1, lat2, lon2 := args[0].Float(), args[1].Float(), args[2].Float(), args[3].Float()
	if max(lat1, -lat1, lat2, -lat2) > 90 || max(lon1, -lon1, lon2, -lon2) > 180 {
		return null, fmt.Errorf("(%v, %v) or (%v, %v) is not a latitude and a longitude", lat1, lon1, lat2, lon2)
	}
	radius, err := earthRadius(args[4].Text())
	if err != nil {
		return null, err
	}
	h := haversine(lat2-lat1) + float64(haversine(lon2-lon1)*javamath.Cos(radians(lat1))*javamath.Cos(radians(lat2)))
	return types.NewDouble(2 * javamath.Asin(math.Sqrt(h)) * radius), nil
}

func haversine(degrees float64) float64 {
	sin := javamath.Sin(radians(degrees) / 2)
	return float64(sin * sin)
}

func earthRadius(unit string) (float64, error) {
	switch strings.ToLower(unit) {
	case "", "km", "kilometer", "kilometers", "kilometre", "kilometres":
		return 6371, nil
	case "mi", "mile", "miles":
		return 3959, nil
	default:
		return 0, fmt.Errorf("unknown unit %.40q; use 'KM' or 'MILES'", unit)
	}
}
