package restapi

import (
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// negotiate returns the offered media type that the request likes best, or "" if
// it accepts none. A wildcard picks the first offer. With no Accept, it is fallback.
func negotiate(r *http.Request, fallback string, offers ...string) string {
	accept := strings.Join(r.Header.Values("Accept"), ",")
	if strings.TrimSpace(accept) == "" {
		return fallback
	}
	best, bestQuality := "", 0.0
	for item := range strings.SplitSeq(accept, ",") {
		media, quality := parseMediaRange(item)
		if media == "*/*" || media == "application/*" {
			media = offers[0]
		}
		if quality > bestQuality && slices.Contains(offers, media) {
			best, bestQuality = media, quality
		}
	}
	return best
}

func parseMediaRange(item string) (media string, quality float64) {
	media, parameters, err := mime.ParseMediaType(item)
	if err != nil {
		return "", 0
	}
	if quality, err = strconv.ParseFloat(parameters["q"], 64); err != nil {
		quality = 1
	}
	return media, quality
}
