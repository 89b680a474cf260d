package ksql

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// bind fills in each ? that is not in a string, a name or a comment.
func bind(text string, args []any) (string, error) {
	tokens := slices.Collect(syntax.Code(text))
	var filled strings.Builder
	copied, places := 0, 0
	for i, t := range tokens {
		if t.Text != "?" {
			continue
		}
		if places++; places <= len(args) {
			spelt, err := spellArgument(args[places-1], tokens[:i])
			if err != nil {
				return "", err
			}
			filled.WriteString(text[copied:t.Start] + spelt)
			copied = t.End
		}
	}
	if places != len(args) {
		return "", fmt.Errorf("%q has places for %d values, but is given %d", text, places, len(args))
	}
	return filled.String() + text[copied:], nil
}

func spellArgument(arg any, before []syntax.Token) (string, error) {
	list := reflect.ValueOf(arg)
	if list.Kind() != reflect.Slice || list.Type().Elem().Kind() == reflect.Uint8 || !endsWith(before, "IN", "(") {
		e := Value(arg)
		if isBoundOfRowTime(before) {
			e.node = cmp.Or(e.plain, e.node)
		}
		return operand(e)
	}
	if list.Len() == 0 {
		return "", errors.New("KSQL has no empty list for IN: bind a whole condition, from Expr.In")
	}
	options := make([]string, list.Len())
	for i := range options {
		var err error
		if options[i], err = operand(Value(list.Index(i).Interface())); err != nil {
			return "", err
		}
	}
	return strings.Join(options, ","), nil
}

// isBoundOfRowTime reports whether a value is about to be compared with a time
// that is a BIGINT, which ksqlDB compares with a time only if that is plain text.
func isBoundOfRowTime(before []syntax.Token) bool {
	for _, column := range []string{rowTime, "WINDOWSTART", "WINDOWEND"} {
		for _, between := range []string{"=", "<>", "!=", "<", "<=", ">", ">=", "BETWEEN", "BETWEEN ? AND"} {
			if endsWith(before, strings.Fields(column+" "+between)...) {
				return true
			}
		}
	}
	return false
}

func endsWith(tokens []syntax.Token, words ...string) bool {
	return slices.EqualFunc(tokens[max(len(tokens)-len(words), 0):], words, func(t syntax.Token, word string) bool { return strings.EqualFold(t.Text, word) })
}

// operand spells an expression so that nothing beside it can change its meaning. A literal
// gets spaces and not brackets, since LIMIT and WITH take nothing else.
func operand(e Expr) (string, error) {
	text, err := e.SQL()
	if _, isLiteral := e.node.(*syntax.Literal); isLiteral && !strings.HasPrefix(text, "-") {
		return " " + text + " ", err
	}
	return "(" + text + ")", err
}
