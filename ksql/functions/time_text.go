package functions

import (
	"cmp"
	"fmt"
	"time"

	"ksqlworkbench/ksql/functions/internal/javatime"
	"ksqlworkbench/ksql/types"
)

const (
	patternDoc = " The pattern is that of Java's DateTimeFormatter: yyyy is the year, MM the month, dd the day, HH the hour, " +
		"mm the minute, ss the second, SSS the milliseconds and XXX the offset. Other text goes in doubled single quotes."
	zonesDoc = " A zone is written like Europe/Oslo, UTC or +02:00; an abbreviation such as PST gives NULL."
)

var utc = types.NewString("UTC")

var timeTextFunctions = family(Scalar, timeCategory,
	define("FORMAT_TIMESTAMP", "A TIMESTAMP as text, in UTC or another zone."+patternDoc+
		" YYYY is the year of the week, which differs in the last days of December."+zonesDoc).
		takes("timestamp TIMESTAMP, formatPattern VARCHAR, timeZone VARCHAR -> VARCHAR", zoned(formatInstant)).defaults(utc).
		example("FORMAT_TIMESTAMP('2024-07-01T12:00', 'EEE d MMM, h:mm a z', 'America/New_York')", "Mon 1 Jul, 8:00 AM EDT").
		example("FORMAT_TIMESTAMP('2025-12-29', 'YYYY-MM-dd')", "2026-12-29"),

	define("FORMAT_DATE", "A DATE as text. A pattern with a field of the time gives NULL."+patternDoc).
		takes("date DATE, formatPattern VARCHAR -> VARCHAR", compiling(javatime.Compile, formatDate)).
		example("FORMAT_DATE('2024-03-08', 'EEEE, d MMMM')", "Friday, 8 March"),

	define("FORMAT_TIME", "A TIME as text. A pattern with a field of the date gives NULL."+patternDoc).
		takes("time TIME, formatPattern VARCHAR -> VARCHAR", compiling(javatime.Compile, formatTime)).
		example("FORMAT_TIME('17:05', 'h:mm a')", "5:05 PM"),

	define("PARSE_TIMESTAMP", "The TIMESTAMP that text spells, or NULL unless all of it fits the pattern. Missing fields are "+
		"those of 1970-01-01T00:00. A zone in the text wins over the argument, whose default is UTC."+patternDoc+zonesDoc).
		takes("formattedTimestamp VARCHAR, formatPattern VARCHAR, timeZone VARCHAR -> TIMESTAMP", zoned(parseInstant)).defaults(utc).
		example("PARSE_TIMESTAMP('2024-03-08T09:30+01:00', 'yyyy-MM-dd''T''HH:mmXXX')", "2024-03-08T08:30:00.000").
		example("PARSE_TIMESTAMP('31 April 2024', 'd MMMM yyyy')", "2024-04-30T00:00:00.000"),

	define("PARSE_DATE", "The DATE that text spells, by a pattern of Java's older SimpleDateFormat. It is lenient: numbers "+
		"that are too large roll over, and text after the last field is ignored. A time other than midnight gives NULL.").
		takes("formattedDate VARCHAR, formatPattern VARCHAR -> DATE", compiling(javatime.CompileLenient, parseLenientDate)).
		example("PARSE_DATE('8/3/2024', 'dd/MM/yyyy')", "2024-03-08").
		example("PARSE_DATE('31 April 2024', 'd MMMM yyyy')", "2024-05-01"),

	define("PARSE_TIME", "The TIME that text spells, or NULL unless all of it fits the pattern."+patternDoc).
		takes("formattedTime VARCHAR, formatPattern VARCHAR -> TIME", compiling(javatime.Compile, parseTime)).
		example("PARSE_TIME('5:05 pm', 'h:mm a')", "17:05"),

	define("TIMESTAMPTOSTRING", "The older form of FORMAT_TIMESTAMP, for milliseconds since 1970.").
		takes("epochMilli BIGINT, formatPattern VARCHAR, timeZone VARCHAR -> VARCHAR", zoned(formatInstant)).defaults(utc).
		example("TIMESTAMPTOSTRING(90000, 'HH:mm:ss')", "00:01:30"),

	define("STRINGTOTIMESTAMP", "The older form of PARSE_TIMESTAMP, which gives milliseconds since 1970.").
		takes("formattedTimestamp VARCHAR, formatPattern VARCHAR, timeZone VARCHAR -> BIGINT", zoned(parseInstant)).defaults(utc).
		example("STRINGTOTIMESTAMP('1970-01-02', 'yyyy-MM-dd')", "86400000"),

	define("DATETOSTRING", "The older form of FORMAT_DATE, for days since 1970.").
		takes("epochDays INT, formatPattern VARCHAR -> VARCHAR", compiling(javatime.Compile, formatDate)).
		example("DATETOSTRING(31, 'yyyy-MM-dd')", "1970-02-01"),

	define("STRINGTODATE", "The days since 1970 of the date that text spells. Unlike PARSE_DATE, it is strict."+patternDoc).
		takes("formattedDate VARCHAR, formatPattern VARCHAR -> INT", compiling(javatime.Compile, parseDate)).
		example("STRINGTODATE('1970-02-01', 'yyyy-MM-dd')", "31"),
)

// TimestampParser compiles a TIMESTAMP_FORMAT. The parser reads text as
// PARSE_TIMESTAMP does, and is safe for concurrent use.
func TimestampParser(pattern string) (func(text string) (millis int64, err error), error) {
	compiled, err := javatime.Compile(pattern)
	if err != nil {
		return nil, err
	}
	return func(text string) (int64, error) { return parseInstant(text, compiled, time.UTC) }, nil
}

// zoned is for a function of a value, a pattern and a zone.
func zoned[A, R native](f func(A, *javatime.Pattern, *time.Location) (R, error)) scalar {
	return perCall(func(call Call) scalar {
		compile, find := remembering(call.Args[1], javatime.Compile), remembering(call.Args[2], javatime.Zone)
		return tryTernary(func(a A, source, zoneID string) (result R, _ error) {
			pattern, patternErr := compile(source)
			zone, zoneErr := find(zoneID)
			if err := cmp.Or(patternErr, zoneErr); err != nil {
				return result, err
			}
			return f(a, pattern, zone)
		})
	})
}

func formatInstant(millis int64, p *javatime.Pattern, zone *time.Location) (string, error) {
	return p.Format(time.UnixMilli(millis).In(zone), javatime.Instant)
}

func formatDate(days int64, p *javatime.Pattern) (string, error) {
	return p.Format(time.UnixMilli(days*types.MillisPerDay).UTC(), javatime.Date)
}

func formatTime(millis int64, p *javatime.Pattern) (string, error) {
	return p.Format(time.UnixMilli(millis).UTC(), javatime.Clock)
}

func parseInstant(text string, p *javatime.Pattern, zone *time.Location) (int64, error) {
	t, err := p.ParseInstant(text, zone)
	return t.UnixMilli(), err
}

func parseDate(text string, p *javatime.Pattern) (int64, error) { return p.ParseDate(text) }

func parseTime(text string, p *javatime.Pattern) (int64, error) {
	clock, err := p.ParseClock(text)
	return clock.Milliseconds(), err
}

func parseLenientDate(text string, p *javatime.LenientPattern) (int64, error) {
	t, err := p.Parse(text, time.Now())
	if err == nil && t.UnixMilli()%types.MillisPerDay != 0 {
		err = fmt.Errorf("%.80q has a time of day, which a DATE cannot hold; use PARSE_TIMESTAMP", text)
	}
	return t.UnixMilli() / types.MillisPerDay, err
}
