package functions

import (
	"slices"
	"strings"
)

var registry = slices.SortedFunc(slices.Values(slices.Concat(
	conditionalFunctions, otherFunctions, conversionFunctions,
	textFunctions, textSliceFunctions, maskFunctions, encodingFunctions, timeFunctions, timeTextFunctions,
	mathFunctions, angleFunctions, roundingFunctions, arrayFunctions, mapFunctions, lambdaFunctions,
	jsonFunctions, regexpFunctions, urlFunctions,
	sumAggregates, pickAggregates, collectAggregates, topAggregates, tallyAggregates, distinctAggregates, statisticAggregates,
	tableFunctions,
)), func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })

// All returns every function, ordered by name.
func All() []*Function { return slices.Clone(registry) }

// Lookup finds a function by its name, in any case.
func Lookup(name string) (*Function, bool) {
	i, ok := slices.BinarySearchFunc(registry, strings.ToUpper(name), func(f *Function, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !ok {
		return nil, false
	}
	return registry[i], true
}

var headings = map[string]string{
	"AGGREGATE": "Aggregates", "ARRAY": "Arrays", "CONDITIONAL": "Conditions", "CONVERSIONS": "Numbers from bytes",
	"DATE / TIME": "Dates and times", "JSON": "JSON", "LAMBDA": "Lambdas", "MAP": "Maps", "MATHEMATICAL": "Numbers",
	"OTHER": "Other", "REGULAR EXPRESSION": "Regular expressions", "STRING": "Text and bytes", "TABLE": "Table functions", "URL": "URLs",
}

// Heading is the function's category in a reference's words.
func (f *Function) Heading() string { return headings[f.Category] }
