package spelling

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A moment is a date, a time of day or both, as a text has them.
type moment struct {
	// dayFirst and monthFirst are the date's readings, at midnight in UTC.
	dayFirst, monthFirst reading
	// dotted is for 31.01.2024, which no country writes with the month first.
	dotted bool

	hasClock  bool
	clock     time.Duration
	hasOffset bool
	offset    time.Duration
}

type reading struct {
	date time.Time
	ok   bool
}

func (m moment) hasDate() bool { return m.dayFirst.ok || m.monthFirst.ok }

var (
	clockPattern = regexp.MustCompile(`(?i)(?:^|T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([ap]\.?m\.?)? ?(?:(Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?)$`)
	yearFirst    = regexp.MustCompile(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$`)
	// 24-01-15 could start with its year, and 1.2.10 is a version, so those need four digits.
	yearLast  = regexp.MustCompile(`^(?:(\d\d?)/(\d\d?)/(\d\d|\d{4})|(\d\d?)(?:-|\. ?)(\d\d?)(?:-|\. ?)(\d{4})|(\d\d)\.(\d\d)\.(\d\d))$`)
	weekday   = regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `)
	dayNamed  = regexp.MustCompile(`(?i)^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]([a-z]{3,9})\.?,?[-/ ](\d\d|\d{4})$`)
	namedDay  = regexp.MustCompile(`(?i)^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$`)
	isoLayout = map[int]string{len(time.DateOnly): time.DateOnly, len(time.DateTime): "2006-01-02T15:04:05", len("2006-01-02T15:04:05.000"): "2006-01-02T15:04:05"}
)

func readMoment(text string) (m moment, ok bool) {
	if m, ok := readISO(text); ok {
		return m, true
	}
	if len(text) > 64 {
		return m, false
	}
	text = plainSigns.Replace(text)
	if parts := clockPattern.FindStringSubmatch(text); parts != nil {
		if text = strings.TrimSuffix(text, parts[0]); !m.setClock(parts[1:]) {
			return m, false
		}
		if text == "" {
			return m, !m.hasOffset
		}
	}
	m.setDate(weekday.ReplaceAllString(text, ""))
	return m, m.hasDate()
}

// readISO is the quick way for what most files hold.
func readISO(text string) (m moment, ok bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' {
		return m, false
	}
	text, m.hasOffset = strings.CutSuffix(text, "Z")
	t, err := time.Parse(isoLayout[len(text)], strings.Replace(text, " ", "T", 1))
	if err != nil {
		return m, false
	}
	m.dayFirst = reading{t.Truncate(24 * time.Hour), true}
	m.monthFirst, m.hasClock, m.clock = m.dayFirst, len(text) > len(time.DateOnly), t.Sub(m.dayFirst.date)
	return m, true
}

// setClock takes the groups of clockPattern.
func (m *moment) setClock(parts []string) bool {
	hour, minute, second, half := atoi(parts[0]), atoi(parts[1]), atoi(parts[2]), strings.ToLower(parts[4])
	if hour > 23 || minute > 59 || second > 59 || half != "" && hour > 12 || atoi(parts[7]) > 18 || atoi(parts[8]) > 59 {
		return false
	}
	if half != "" {
		hour %= 12
	}
	if strings.HasPrefix(half, "p") {
		hour += 12
	}
	millis := atoi((parts[3] + "000")[:3])
	m.hasClock, m.clock = true, time.Duration(((hour*60+minute)*60+second)*1000+millis)*time.Millisecond
	m.hasOffset, m.offset = parts[5]+parts[6] != "", time.Duration(atoi(parts[7])*60+atoi(parts[8]))*time.Minute
	if parts[6] == "-" {
		m.offset = -m.offset
	}
	return true
}

func (m *moment) setDate(text string) {
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		// Only one of the pattern's three alternatives has groups that are not empty.
		first, second, year := atoi(parts[1]+parts[4]+parts[7]), atoi(parts[2]+parts[5]+parts[8]), parts[3]+parts[6]+parts[9]
		m.dayFirst, m.monthFirst, m.dotted = dateOf(year, second, first), dateOf(year, first, second), strings.Contains(text, ".")
		return
	}
	if parts := yearFirst.FindStringSubmatch(text); parts != nil {
		m.dayFirst = dateOf(parts[1], atoi(parts[2]), atoi(parts[3]))
	} else if parts := dayNamed.FindStringSubmatch(text); parts != nil {
		m.dayFirst = dateOf(parts[3], monthNamed(parts[2]), atoi(parts[1]))
	} else if parts := namedDay.FindStringSubmatch(text); parts != nil {
		m.dayFirst = dateOf(parts[3], monthNamed(parts[1]), atoi(parts[2]))
	}
	m.monthFirst = m.dayFirst
}

// dateOf puts a year of two digits between 1969 and 2068, as POSIX does.
func dateOf(yearDigits string, month, day int) reading {
	year := atoi(yearDigits)
	if len(yearDigits) == 2 {
		year = 1969 + (year+31)%100
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return reading{date, int(date.Month()) == month && date.Day() == day}
}

// monthNamed returns 0 for a word that does not begin a month's English name.
func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(word)) {
			return int(month)
		}
	}
	return 0
}

// atoi reads digits that a pattern has matched, and gives 0 for none.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
