package testrunner

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// String is how a failure is shown to people: the test, its file and the reason.
func (r Result) String() string {
	if r.Failure == nil {
		return "PASS " + r.Name
	}
	return fmt.Sprintf("FAIL %s (%s)\n%s", r.Name, r.File, indent(r.Failure.Error(), "    "))
}

func indent(text, margin string) string {
	return margin + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin)
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes results as the XML that CI systems read, with a suite for each file.
func WriteJUnit(w io.Writer, results []Result) error {
	var report struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	for i, r := range results {
		if i == 0 || r.File != results[i-1].File {
			report.Suites = append(report.Suites, junitSuite{Name: r.File})
		}
		suite := &report.Suites[len(report.Suites)-1]
		c := junitCase{Name: r.Name, Class: stem(r.File), Seconds: fmt.Sprintf("%.3f", r.Elapsed.Seconds())}
		if r.Failure != nil {
			first, _, _ := strings.Cut(r.Failure.Error(), "\n")
			c.Failure = &junitFailure{Message: first, Text: r.Failure.Error()}
			suite.Failures++
			report.Failures++
		}
		suite.Cases = append(suite.Cases, c)
		suite.Tests++
		report.Tests++
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
