package syntax

import "strings"

// reserved holds the keywords that cannot be names unless quoted.
var reserved = wordSet(`
	ADVANCE ALL AND AS AT BEGINNING BETWEEN BY CASE CAST CATALOG CONNECTOR CONNECTORS CREATE DAYS
	DECIMAL DELETE DESCRIBE DISTINCT DROP ELSE END EXISTS EXPORT EXTENDED FALSE FROM FULL GROUP
	HAVING HEADER HEADERS HOPPING HOURS IN INNER INSERT INTO IS JOIN LEFT LIKE LIMIT LIST LOAD
	MATERIALIZED MILLISECOND MILLISECONDS MINUTES MONTHS NAMESPACE NOT NULL ON OR OUTER PAUSE PRINT
	PROPERTIES QUERIES QUERY RENAME RESUME RETENTION RIGHT RUN SAMPLE SCRIPT SECONDS SELECT SIZE
	STREAM STREAMS TABLE TERMINATE THEN TO TOPIC TOPICS TRUE TUMBLING UNSET VALUES VIEW WHEN WHERE
	WINDOW WITH WITHIN YEARS`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// IsReserved reports whether a word, in any case, can be a name only in backticks.
func IsReserved(word string) bool { return reserved[strings.ToUpper(word)] }

// QuoteName writes a name so that it reads back unchanged, in backticks only
// if it needs them.
func QuoteName(name string) string {
	if isPlainName(name) && name == strings.ToUpper(name) {
		return name
	}
	return Backquote(name)
}

// Backquote puts a name in backticks, whether or not it needs them.
func Backquote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// QuoteString writes text as a string literal.
func QuoteString(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func isPlainName(s string) bool { return isWord(s) && !IsReserved(s) }

func isWord(s string) bool { return s != "" && isLetter(s[0]) && countWhile(s, isWordPart) == len(s) }
