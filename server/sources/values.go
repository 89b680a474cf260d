package sources

import (
	"strconv"
	"strings"
	"time"

	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/types"
)

// anyNumber has room for what a user would compare a number with.
var anyNumber = types.DecimalOf(200, 100)

// parseValue reads what was typed as an import reads a file's values.
func parseValue(text string, t types.Type, zone *time.Location) (types.Value, error) {
	if t.Kind == types.Decimal { // A bound need not fit the column: PRICE > 0.005 is a fair question.
		t = anyNumber
	}
	row, err := importer.ParseRow(types.Schema{{Type: t}}, map[string]string{"": text}, zone)
	if err != nil {
		return types.Value{}, err
	}
	if row[0].Kind() == types.Decimal {
		return shortest(row[0])
	}
	return row[0], nil
}

// shortest spells a number with no zeros after its last digit, and with no point if it is a BIGINT.
func shortest(number types.Value) (types.Value, error) {
	digits := number.String()
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if whole, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return types.NewBigint(whole), nil
	}
	d, err := types.ParseDecimal(digits)
	return types.NewDecimal(d), err
}
