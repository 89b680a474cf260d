package cluster

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"strings"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// FromForm is [New] for the home page's form, where the name is among the values and may be left out.
func FromForm(values Values) (Settings, error) {
	s, err := New(cmp.Or(values.text("name"), "unnamed"), values)
	switch {
	case err != nil:
		return s, err
	case s.IsEmbedded():
		return s, faultf(string(KsqlDB), "give a ksqlDB server’s URL, Kafka’s brokers, or both")
	case values.text("name") == "":
		s.Name = s.hostName()
	}
	return s, nil
}

// hostName is the first label of its first host, or all of an IP address.
func (s Settings) hostName() string {
	host, _, _ := net.SplitHostPort(strings.Split(s.Where(), ",")[0])
	if u, err := url.Parse(s.Where()); s.KsqlDB != nil && err == nil {
		host = u.Hostname()
	}
	if net.ParseIP(host) == nil {
		host, _, _ = strings.Cut(host, ".")
	}
	name := notInName.ReplaceAllString(strings.ToLower(host), "-")
	name = strings.Trim(name[:min(len(name), 30)], "-")
	if name == "" || name == string(KsqlDB) || name == string(Kafka) { // Flags take those.
		return strings.TrimPrefix(name+"-cluster", "-")
	}
	return name
}
