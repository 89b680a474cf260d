package functions

import (
	"fmt"
	"net/url"
	"strings"

	"ksqlworkbench/ksql/functions/internal/javauri"
	"ksqlworkbench/ksql/types"
)

const (
	ofText     = "input VARCHAR -> VARCHAR"
	urlDoc     = " It is NULL if there is none, or if the URL is not valid, as one with a space is not."
	exampleURL = "'https://example.com:8443/a%20b?q=red&page=2#top'"
)

var urlFunctions = family(Scalar, "URL",
	define("URL_EXTRACT_PROTOCOL", "The scheme of a URL."+urlDoc).
		takes(ofText, ofURL(func(u javauri.URI) types.Value { return optionalText(u.Scheme) })).
		example("URL_EXTRACT_PROTOCOL("+exampleURL+")", "https"),

	define("URL_EXTRACT_HOST", "The host of a URL. A name with an underscore does not count as one."+urlDoc).
		takes(ofText, ofURL(func(u javauri.URI) types.Value { return optionalText(u.Host) })).
		example("URL_EXTRACT_HOST("+exampleURL+")", "example.com"),

	define("URL_EXTRACT_PORT", "The port that a URL names."+urlDoc).
		takes("input VARCHAR -> INT", ofURL(port)).
		example("URL_EXTRACT_PORT("+exampleURL+")", "8443"),

	define("URL_EXTRACT_PATH", "The path of a URL, with its escapes decoded. It may be empty."+urlDoc).
		takes(ofText, ofURL(func(u javauri.URI) types.Value { return unescaped(u.Path) })).
		example("URL_EXTRACT_PATH("+exampleURL+")", "/a b"),

	define("URL_EXTRACT_QUERY", "What follows the ? in a URL, with its escapes decoded."+urlDoc).
		takes(ofText, ofURL(func(u javauri.URI) types.Value { return unescaped(u.Query) })).
		example("URL_EXTRACT_QUERY("+exampleURL+")", "q=red&page=2"),

	define("URL_EXTRACT_FRAGMENT", "What follows the # in a URL, with its escapes decoded."+urlDoc).
		takes(ofText, ofURL(func(u javauri.URI) types.Value { return unescaped(u.Fragment) })).
		example("URL_EXTRACT_FRAGMENT("+exampleURL+")", "top"),

	define("URL_EXTRACT_PARAMETER", "The first value of a parameter in a URL's query. Escapes are decoded first, so %26 ends a "+
		"value as & does, while + stays as it is."+urlDoc).
		takes("input VARCHAR, paramToFind VARCHAR -> VARCHAR", tryBinary(parameter)).
		example("URL_EXTRACT_PARAMETER("+exampleURL+", 'page')", "2"),

	define("URL_ENCODE_PARAM", "Text escaped for a URL's query: a space becomes +, and all but letters, digits and .-*_ become "+
		"escapes of their bytes in UTF-8."+textLimitDoc).
		takes(ofText, tryUnary(encodeParameter)).
		example("URL_ENCODE_PARAM('thé & co')", "th%C3%A9+%26+co"),

	define("URL_DECODE_PARAM", "The text that URL_ENCODE_PARAM escaped. A % without two hexadecimal digits gives NULL.").
		takes(ofText, tryUnary(decodeParameter)).
		example("URL_DECODE_PARAM('th%C3%A9+%26+co')", "thé & co"),
)

func ofURL(part func(javauri.URI) types.Value) scalar {
	return tryUnary(func(text string) (types.Value, error) {
		u, err := javauri.Parse(text)
		return part(u), err
	})
}

func optionalText(text *string) types.Value {
	if text == nil {
		return null
	}
	return types.NewString(*text)
}

func port(u javauri.URI) types.Value {
	if u.Port == nil {
		return null
	}
	return types.NewInteger(*u.Port)
}

func unescaped(part *string) types.Value {
	if part == nil {
		return null
	}
	text, _ := url.PathUnescape(*part) // Parsing has checked the escapes.
	return types.NewString(decodeUTF8([]byte(text)))
}

func parameter(text, wanted string) (types.Value, error) {
	u, err := javauri.Parse(text)
	for pair := range strings.SplitSeq(unescaped(u.Query).Text(), "&") {
		switch name, value, hasValue := strings.Cut(pair, "="); {
		case name == wanted && hasValue:
			return types.NewString(value), nil
		case name == wanted:
			return null, err
		}
	}
	return null, err
}

// asJavaEscapes corrects the two characters on which Go and Java differ.
var asJavaEscapes = strings.NewReplacer("%2A", "*", "~", "%7E")

func encodeParameter(text string) (types.Value, error) {
	return LimitedText(asJavaEscapes.Replace(url.QueryEscape(text)))
}

func decodeParameter(text string) (string, error) {
	decoded, err := url.QueryUnescape(text)
	if err != nil {
		return "", fmt.Errorf("%.80q has a %% without two hexadecimal digits", text)
	}
	return decodeUTF8([]byte(decoded)), nil
}
