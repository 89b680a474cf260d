// Package words spells numbers in messages, so that the commands and the pages agree.
package words

import "strconv"

// Grouped spells a count with commas between its thousands.
func Grouped[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted gives "1 row" or "1,200 rows". The noun's plural must end in a plain s.
func Counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Grouped(n) + " " + noun + "s"
}
