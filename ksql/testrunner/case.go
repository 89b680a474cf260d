package testrunner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ksqlworkbench/ksql/udf"
)

// A testCase is an element of a JSON file's "tests".
type testCase struct {
	Name            string
	Enabled         *bool
	Statements      []string
	Format          []string
	Config          []setting
	Properties      map[string]setting
	Topics          []topicSpec
	Inputs, Outputs []record

	// For a case of persistent queries.
	Post              postConditions
	ExpectedException *expectedError

	// For a case that goes through the REST API.
	Responses               []map[responseKind]json.RawMessage
	ExpectedError           *expectedError
	InputConditions         struct{ WaitForActivePushQuery bool }
	OutputConditions        struct{ VerifyOrder bool }
	TestPullWithProtoFormat bool

	functions string // the folder of local ones
}

// An expectedError has ksqlDB's wording and Java class, which only tell the reader why.
type expectedError struct {
	Type, Message string
	Status        int
}

func (e *expectedError) is(class string) bool {
	return e.Type[strings.LastIndexByte(e.Type, '.')+1:] == class
}

func (e *expectedError) missed() error {
	return fmt.Errorf("nothing failed, but the test expects an error: %s", e.Message)
}

// A setting is written as a string, a boolean or a number.
type setting string

func (s *setting) UnmarshalJSON(raw []byte) error {
	*s = setting(scalarText(raw))
	return nil
}

// restFolder is where ksqlDB keeps the files of cases for its REST API.
const restFolder = "rest-query-validation-tests"

func loadCases(path, text string) ([]Test, error) {
	var file struct{ Tests []testCase }
	if err := decodeFile(text, &file); err != nil {
		if _, notAnObject := errors.AsType[*json.UnmarshalTypeError](err); !notAnObject {
			return nil, err
		}
	}
	if file.Tests == nil {
		return nil, fmt.Errorf(`%w: it needs an object with a list named "tests"`, ErrNoTests)
	}
	overREST := filepath.Base(filepath.Dir(path)) == restFolder || slices.ContainsFunc(file.Tests, testCase.needsREST)
	var tests []Test
	functions := udf.Find(path)
	for _, c := range file.Tests {
		c.functions = functions
		if c.Enabled != nil && !*c.Enabled {
			continue
		}
		for _, variant := range c.variants() {
			run := func(ctx context.Context) error { return variant.run(ctx, overREST) }
			tests = append(tests, Test{Name: stem(path) + " - " + variant.Name, File: path, run: run})
		}
	}
	return tests, nil
}

func (c testCase) needsREST() bool { return c.Responses != nil || c.ExpectedError != nil }

// variants crosses the case's formats with its settings.
func (c testCase) variants() (variants []testCase) {
	switch {
	case len(c.Format) > 0:
		for _, format := range c.Format {
			variants = append(variants, c.withFormat(format).variants()...)
		}
	case len(c.Config) > 0:
		for _, value := range c.Config {
			variants = append(variants, c.withConfig(value))
		}
	default:
		variants = []testCase{c}
	}
	return variants
}

func (c testCase) withFormat(format string) testCase {
	c.Name, c.Format, c.Statements = c.Name+" - "+format, nil, slices.Clone(c.Statements)
	for i, statement := range c.Statements {
		c.Statements[i] = strings.ReplaceAll(statement, "{FORMAT}", format)
	}
	return c
}

func (c testCase) withConfig(value setting) testCase {
	c.Properties = maps.Clone(c.Properties)
	for _, name := range slices.Sorted(maps.Keys(c.Properties)) {
		if c.Properties[name] == "{CONFIG}" {
			c.Properties[name] = value
			c.Name += fmt.Sprintf(" - %s=%s", name, value)
		}
	}
	return c
}

func (c *testCase) run(ctx context.Context, overREST bool) error {
	if err := errors.Join(checkRecords("inputs", c.Inputs), checkRecords("outputs", c.Outputs)); err != nil {
		return err
	}
	switch {
	case c.Name == "" || len(c.Statements) == 0:
		return errors.New(`a case needs a "name" and "statements"`)
	case !overREST:
		return c.runStepped(ctx)
	case c.ExpectedException != nil || c.Post.Sources != nil || c.Post.Topics.Topics != nil:
		return errors.New(`"expectedException" and "post" cannot share a file with "responses" or "expectedError"`)
	default:
		return c.runOverREST(ctx)
	}
}

// exactNumbers is the one property that is meant for the runner.
const exactNumbers = "use.exact.numeric.comparison"

func (c *testCase) inexactNumbers() bool {
	return strings.EqualFold(string(c.Properties[exactNumbers]), "false")
}

// properties returns the settings for the engine.
func (c *testCase) properties() map[string]string {
	properties := map[string]string{"auto.offset.reset": "earliest"}
	for name, value := range c.Properties {
		properties[name] = string(value)
	}
	delete(properties, exactNumbers)
	return properties
}
