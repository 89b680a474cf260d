package functions

import (
	"cmp"
	"time"

	"ksqlworkbench/ksql/functions/internal/javatime"
	"ksqlworkbench/ksql/types"
)

const timeCategory = "DATE / TIME"

const unitsDoc = " The unit is MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS."

var timeFunctions = family(Scalar, timeCategory,
	define("FROM_UNIXTIME", "The TIMESTAMP for a number of milliseconds, not seconds, since 1970.").
		takes("epochMilli BIGINT -> TIMESTAMP", unary(types.NewTimestamp)).
		example("FROM_UNIXTIME(1000000000000)", "2001-09-09T01:46:40.000"),

	define("FROM_DAYS", "The DATE for a number of days since 1970.").
		takes("days INT -> DATE", unary(types.NewDate)).
		example("FROM_DAYS(365)", "1971-01-01"),

	define("UNIX_TIMESTAMP", "The milliseconds since 1970 of a TIMESTAMP or, with no argument, of the present moment.").
		takes("-> BIGINT", nullary(func() int64 { return time.Now().UnixMilli() })).
		takes("timestamp TIMESTAMP -> BIGINT", unary(types.NewBigint)).
		example("UNIX_TIMESTAMP('1970-01-01T00:01:00')", "60000"),

	define("UNIX_DATE", "The days since 1970 of a DATE or, with no argument, of today in UTC.").
		takes("-> INT", nullary(func() int64 { return time.Now().UnixMilli() / types.MillisPerDay })).
		takes("date DATE -> INT", unary(newInt)).
		example("UNIX_DATE('1970-02-01')", "31"),

	define("TIMESTAMPADD", "A TIMESTAMP that is later by an interval."+unitsDoc).
		takes("unit INTERVAL UNIT, interval INT, timestamp TIMESTAMP -> TIMESTAMP", shift(+1, shiftTimestamp)).
		example("TIMESTAMPADD(HOURS, 36, '2024-02-28')", "2024-02-29T12:00:00.000"),

	define("TIMESTAMPSUB", "A TIMESTAMP that is earlier by an interval."+unitsDoc).
		takes("unit INTERVAL UNIT, interval INT, timestamp TIMESTAMP -> TIMESTAMP", shift(-1, shiftTimestamp)).
		example("TIMESTAMPSUB(SECONDS, 1, '2024-01-01')", "2023-12-31T23:59:59.000"),

	define("DATEADD", "A DATE that is later by an interval, with any part of a day dropped from the result."+unitsDoc).
		takes("unit INTERVAL UNIT, interval INT, date DATE -> DATE", shift(+1, shiftDate)).
		example("DATEADD(DAYS, 2, '2024-02-28')", "2024-03-01"),

	define("DATESUB", "A DATE that is earlier by an interval, with any part of a day dropped from the result."+unitsDoc).
		takes("unit INTERVAL UNIT, interval INT, date DATE -> DATE", shift(-1, shiftDate)).
		example("DATESUB(HOURS, 1, '2024-03-01')", "2024-02-29"),

	define("TIMEADD", "A TIME that is later by an interval. It wraps around at midnight."+unitsDoc).
		takes("unit INTERVAL UNIT, interval INT, time TIME -> TIME", shift(+1, shiftTime)).
		example("TIMEADD(MINUTES, 45, '23:30')", "00:15"),

	define("TIMESUB", "A TIME that is earlier by an interval. It wraps around at midnight."+unitsDoc).
		takes("unit INTERVAL UNIT, interval INT, time TIME -> TIME", shift(-1, shiftTime)).
		example("TIMESUB(HOURS, 2, '01:00')", "23:00"),

	define("CONVERT_TZ", "What the clocks of one zone show when those of another show a TIMESTAMP."+zonesDoc).
		takes("timestamp TIMESTAMP, fromTimeZone VARCHAR, toTimeZone VARCHAR -> TIMESTAMP", perCall(convertZone)).
		example("CONVERT_TZ('2024-07-01T12:00', 'Europe/Oslo', 'UTC')", "2024-07-01T10:00:00.000"),
)

func shift(sign int64, move func(from, millis int64) int64) scalar {
	return perCall(func(call Call) scalar {
		unit := types.UnitMillis(call.Args[0].Unit)
		if unit == 0 { // The unit is NULL.
			return nullary(func() types.Value { return null })
		}
		return ternary(func(_ types.Value, interval, from int64) int64 { return move(from, sign*interval*unit) })
	})
}

func shiftTimestamp(from, millis int64) int64 { return from + millis }

func shiftDate(from, millis int64) int64 {
	return (from*types.MillisPerDay + millis) / types.MillisPerDay
}

func shiftTime(from, millis int64) int64 {
	return ((from+millis)%types.MillisPerDay + types.MillisPerDay) % types.MillisPerDay
}

func convertZone(call Call) scalar {
	fromZone, toZone := remembering(call.Args[1], javatime.Zone), remembering(call.Args[2], javatime.Zone)
	return tryTernary(func(millis int64, fromID, toID string) (int64, error) {
		from, fromErr := fromZone(fromID)
		to, toErr := toZone(toID)
		if err := cmp.Or(fromErr, toErr); err != nil {
			return 0, err
		}
		t := time.UnixMilli(millis)
		return millis + 1000*int64(javatime.OffsetAt(t, to)-javatime.OffsetAt(t, from)), nil
	})
}
