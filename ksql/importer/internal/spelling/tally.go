package spelling

import (
	"cmp"
	"strings"
)

// giveUp is how many of a column's values must fail to be of a kind before the rest are not tried.
const giveUp = 20

// A Sighting is a text and its line. The zero Sighting is none.
type Sighting struct {
	Line int
	Text string
}

func (s *Sighting) keepFirst(line int, text string) {
	if s.Line == 0 {
		*s = Sighting{line, strings.Clone(text[:min(len(text), 256)])}
	}
}

// A Tally learns from a column's values what type they have, and which
// conventions they prove. The zero Tally has seen none.
type Tally struct {
	// Values counts those that are not NULL.
	Values int
	// Decimal and Dates are what the first value with only one reading proves, and the Proofs are those values.
	Decimal                 Mark
	Dates                   Order
	DecimalProof, DateProof Sighting
	// Doubt is the mark in the first number with two readings, such as 1,234.
	Doubt Mark
	// Fraction says that some such number would not be whole, if that were its decimal mark.
	Fraction bool
	// Small says that some number is too small to be surely milliseconds since 1970.
	Small bool
	// Currency is the first such sign beside a number.
	Currency string

	booleans, numbers, dates, clocks trial
	hasClock                         bool
	notSerial                        bool
	// withPoint and withComma see the numbers as each mark reads them, and json all that is not text.
	withPoint, withComma, json sieve
	texts, others              int
	firstText                  Sighting
}

// A trial is the claim that all of a column's values are of one kind.
type trial struct {
	hits, misses int
	firstMiss    Sighting
}

func (t *trial) open() bool { return t.misses < giveUp }

func (t *trial) holds() bool { return t.hits > 0 && t.misses == 0 }

func (t *trial) count(hit bool, line int, text string) {
	if hit {
		t.hits++
	} else {
		t.misses++
		t.firstMiss.keepFirst(line, text)
	}
}

// IsNumberOrTime reports whether text can be read as either.
func IsNumberOrTime(text string) bool {
	_, isTime := readMoment(text)
	return isTime || readNumber(text).ok()
}

// AddText takes in a field, or what a JSON string holds.
func (t *Tally) AddText(line int, text string) {
	t.Values++
	if text = strings.TrimSpace(text); isNull(text) || isFailure(text) {
		return
	}
	t.texts++
	t.firstText.keepFirst(line, text)
	isNumber := t.numbers.open() && t.addNumber(line, text)
	if t.booleans.open() {
		_, ok := booleanWords[strings.ToLower(text)]
		t.booleans.count(ok, line, text)
	}
	if t.dates.open() || t.clocks.open() {
		var m moment
		ok := false
		if !isNumber {
			m, ok = readMoment(text)
		}
		t.addMoment(line, text, m, ok)
	}
}

// isFailure knows what a failed calculation leaves. It says nothing of a column's type, and is a bad value in most.
func isFailure(text string) bool {
	switch text {
	case "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "NaN", "nan", "inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity":
		return true
	}
	return false
}

// AddJSON takes in a valid JSON value that is neither a string nor null.
func (t *Tally) AddJSON(raw string) {
	t.Values++
	t.others++
	t.measure(raw)
	t.json.add(raw)
}

func (t *Tally) measure(plain string) {
	whole, _, _ := strings.Cut(plain, ".")
	t.Small = t.Small || len(whole) < len("100000000000")
	t.notSerial = t.notSerial || len(whole) != len("45306") || whole < "2" || whole >= "6"
}

// Serial reports whether a column of numbers could be a spreadsheet's dates, from 1954 to 2064.
func (t *Tally) Serial() bool { return !t.notSerial }

func (t *Tally) addNumber(line int, text string) bool {
	n := readNumber(text)
	sameCurrency := n.currency == "" || n.currency == cmp.Or(t.Currency, n.currency)
	t.numbers.count(n.ok() && !isCode(text) && sameCurrency, line, text)
	switch {
	case !n.ok():
		return false
	case n.point == n.comma:
	case n.point != "" && n.comma != "":
		t.Doubt = cmp.Or(t.Doubt, either(strings.Contains(text, ","), Comma, Point))
		t.Fraction = t.Fraction || !strings.HasSuffix(n.with(t.Doubt), ".000")
	case t.Decimal == "":
		t.Decimal = either(n.point == "", Comma, Point)
		t.DecimalProof.keepFirst(line, text)
	case n.with(t.Decimal) == "":
		t.numbers.count(false, line, text)
	}
	t.Currency = cmp.Or(t.Currency, n.currency)
	t.measure(n.with(t.Decimal))
	t.withPoint.add(n.point)
	t.withComma.add(n.comma)
	return true
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// isCode knows what would lose something as a number: 007, +4930123, 555 123 456 and 12E3.
func isCode(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	exponent := strings.IndexAny(digits, "eE")
	return len(digits) > 1 && digits[0] == '0' && isDigits(digits[1:2]) ||
		text[0] == '+' && isDigits(text[1:]) ||
		strings.Count(digits, " ") > 1 && isDigits(strings.ReplaceAll(digits, " ", "")) ||
		exponent > 0 && isDigits(digits[:exponent]) && isDigits(digits[exponent+1:])
}

func (t *Tally) addMoment(line int, text string, m moment, ok bool) {
	isDate := ok && m.hasDate()
	t.clocks.count(ok && !isDate, line, text)
	t.dates.count(isDate, line, text)
	t.hasClock = t.hasClock || isDate && m.hasClock
	if isDate && t.Dates == "" && m.dayFirst.ok != m.monthFirst.ok {
		t.Dates = either(m.dayFirst.ok, DayFirst, MonthFirst)
		t.DateProof.keepFirst(line, text)
	}
}
