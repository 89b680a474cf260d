package testrunner

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

// A responseKind is the one member of an element of "responses".
type responseKind string

const (
	adminResponse responseKind = "admin"
	queryResponse responseKind = "query"
	protoResponse responseKind = "queryProto"
)

// A response is a statement's entity, or the array of a query's messages.
type response struct {
	kind    responseKind
	content types.Value
}

func responseOf(kind responseKind, messages []types.Value) response {
	return response{kind, types.NewArray(messages)}
}

// judgeResponses goes by position. Those past the expected ones are not looked at.
func (c *testCase) judgeResponses(actual []response) error {
	if len(actual) < len(c.Responses) {
		return differs("the number of responses", len(actual), len(c.Responses))
	}
	var failures []error
	for i, expected := range c.Responses {
		judge := responseJudge{inOrder: c.OutputConditions.VerifyOrder, statement: c.Statements[min(i, len(c.Statements)-1)]}
		if err := judge.response(expected, actual[i]); err != nil {
			failures = append(failures, fmt.Errorf("responses[%d]: %w", i, err))
		}
	}
	return errors.Join(failures...)
}

type responseJudge struct {
	inOrder   bool
	statement string // what {STATEMENT} stands for
}

func (j responseJudge) response(written map[responseKind]json.RawMessage, actual response) error {
	if len(written) != 1 || written[actual.kind] == nil {
		return fmt.Errorf("it must have the one member %q, as the response is %s", actual.kind, show(actual.content))
	}
	expected, err := parseJSON(written[actual.kind])
	switch {
	case err != nil:
		return err
	case actual.kind == adminResponse:
		return j.pattern("admin", expected, actual.content)
	case expected.Kind() != types.Array:
		return fmt.Errorf("%q must be a list of messages", actual.kind)
	}
	want, got := expected.Elems(), actual.content.Elems()
	spell := spellJSONRow
	if actual.kind == protoResponse {
		spell = protoSpeller(member(member(got[0], "header"), "protoSchema").Text())
	}
	if err := j.rows(want, got, spell); err != nil {
		return err
	}
	return j.messages(want, got)
}

// A rowSpeller gives two rows the same text only if they are equal.
type rowSpeller func(row types.Value) (string, error)

func spellJSONRow(row types.Value) (string, error) { return canonical(member(row, "columns")), nil }

func (j responseJudge) rows(expected, actual []types.Value, spell rowSpeller) error {
	want, wantErr := spellRows(expected, spell)
	got, gotErr := spellRows(actual, spell)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return err
	}
	var lines []string
	extra := slices.Clone(got)
	for _, row := range want {
		if i := slices.Index(extra, row); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			lines = append(lines, "- expected "+row)
		}
	}
	for _, row := range extra {
		lines = append(lines, "+ actual   "+row)
	}
	switch {
	case lines != nil:
		return fmt.Errorf("the rows differ: %d expected, %d actual\n%s", len(want), len(got), strings.Join(lines[:min(len(lines), 2*maxListed)], "\n"))
	case j.inOrder && !slices.Equal(want, got):
		return differs("the order of the rows", got, want)
	default:
		return nil
	}
}

func spellRows(messages []types.Value, spell rowSpeller) (rows []string, err error) {
	for _, message := range messages {
		if row := member(message, "row"); !row.IsNull() {
			text, err := spell(row)
			if err != nil {
				return nil, err
			}
			rows = append(rows, text)
		}
	}
	return rows, nil
}

// messages compares everything but the rows' content.
func (j responseJudge) messages(expected, actual []types.Value) error {
	if len(expected) != len(actual) {
		return fmt.Errorf("%w; the last is %s", differs("the number of messages", len(actual), len(expected)), show(actual[len(actual)-1]))
	}
	for i := range expected {
		if err := j.pattern(fmt.Sprint("message ", i), expected[i], actual[i]); err != nil {
			return err
		}
	}
	return nil
}

// pattern passes over the members that expected does not have.
func (j responseJudge) pattern(at string, expected, actual types.Value) error {
	if expected.Kind() != types.Map || actual.Kind() != types.Map {
		if expected.Kind() == types.String {
			expected = types.NewString(strings.ReplaceAll(expected.Text(), "{STATEMENT}", j.statement))
		}
		if canonical(expected) != canonical(actual) {
			return differs(at, show(actual), show(expected))
		}
		return nil
	}
	for _, e := range expected.Entries() {
		name, isPrefix := strings.CutSuffix(e.Key.Text(), "|starts_with")
		switch found := member(actual, name); {
		case name == "queryId": // It is each server's own.
		case name == "columns", name == "row" && e.Value.Kind() == types.String && !found.IsNull(): // See rows.
		case isPrefix && found.Kind() == types.String && e.Value.Kind() == types.String && strings.HasPrefix(found.Text(), e.Value.Text()):
		default:
			if err := j.pattern(at+"."+name, e.Value, found); err != nil {
				return err
			}
		}
	}
	return nil
}
