package cluster

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Endpoint is how one server, or Kafka's brokers, are reached.
type Endpoint struct {
	// Address is a URL without credentials, or brokers with commas between them.
	Address               string
	User, Password, Token string
	// SASL is Kafka's mechanism.
	SASL string
	// TLS is nil for plain text.
	TLS *tls.Config
}

// Security says in a few words how the endpoint is signed in to and protected.
func (e *Endpoint) Security() string {
	words := []string{"No sign-in", "not encrypted"}
	if e.Token != "" {
		words[0] = "Bearer token"
	} else if e.User != "" {
		words[0] = cmp.Or(e.SASL, "Basic") + " sign-in" // A user's name is often half of an API key.
	}
	if e.TLS != nil {
		if words[1] = "TLS"; e.TLS.RootCAs != nil {
			words[1] = "TLS with a private CA"
		}
		if e.TLS.GetClientCertificate != nil {
			words = append(words, "client certificate")
		}
	}
	return strings.Join(words, ", ")
}

var (
	mechanisms      = []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"}
	protocolPattern = regexp.MustCompile(`(?i)^(?:SASL_)?(SSL|PLAINTEXT)://`)
	hostPattern     = regexp.MustCompile(`^[\w.:%-]+$`)
)

func (v Values) endpoint(part Part, readAddress func(*Endpoint, Part, Values) error) (*Endpoint, error) {
	if v.text(string(part)) == "" {
		for _, field := range Fields {
			if field.Part == part && v.text(field.Key()) != "" {
				return nil, faultf(field.Key(), "it is set, but the address of %s is not", part.Title())
			}
		}
		return nil, nil //nolint:nilnil // The connection has no such part.
	}
	e := &Endpoint{User: v.text(part.key("user")), Password: v[part.key("password")], Token: v.text(part.key("token"))}
	var err error
	if e.TLS, err = v.certificates(part); err != nil {
		return nil, err
	}
	if err := readAddress(e, part, v); err != nil {
		return nil, err
	}
	switch {
	case e.Token != "" && e.User != "":
		return nil, faultf(part.key("token"), "give either a token or a user, not both")
	case strings.ContainsAny(e.Token, " \t\r\n"):
		return nil, faultf(part.key("token"), "a token is one word: leave out “Bearer”, and any line break")
	case e.Password != "" && e.User == "":
		return nil, faultf(part.key("password"), "a password needs a user")
	}
	return e, nil
}

// certificates returns nil if none is given.
func (v Values) certificates(part Part) (*tls.Config, error) {
	ca, cert, key := v[part.key("ca")], v[part.key("cert")], v[part.key("key")]
	if ca+cert+key == "" {
		return nil, nil //nolint:nilnil // The address decides.
	}
	config := &tls.Config{}
	if ca != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(ca)) {
			return nil, faultf(part.key("ca"), "it holds no certificate in PEM form, which begins -----BEGIN CERTIFICATE-----")
		}
	}
	switch {
	case cert == "" && key == "":
		return config, nil
	case cert == "":
		return nil, faultf(part.key("key"), "a key needs its certificate")
	case strings.Contains(cmp.Or(key, cert), "ENCRYPTED"):
		return nil, faultf(part.key("key"), "the key is encrypted: openssl pkey gives a plain one")
	}
	pair, err := tls.X509KeyPair([]byte(cert), []byte(cmp.Or(key, cert))) // One file may hold both.
	if err != nil {
		return nil, faultf(part.key("cert"), "it and its key are not a pair in PEM form: %v", err)
	}
	// Go would keep back a certificate that the server does not expect, and the refusal would read as if there were none.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	return config, nil
}

func readURL(e *Endpoint, part Part, v Values) error {
	text := v.text(string(part))
	u, err := url.Parse(text)
	switch {
	// After an unescaped / ? or #, a password would pass for a port and a path.
	case strings.Contains(text, "@") && (err != nil || strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@")):
		return faultf(string(part), "the URL is not valid: in a password, write / ? # and %% as %%2F %%3F %%23 and %%25")
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return faultf(string(part), "the URL must look like http://HOST:%d or https://HOST", part.usualPort())
	case u.Scheme == "http" && e.TLS != nil:
		return faultf(string(part), "certificates are given, so the URL must begin with https")
	case u.Scheme == "https" && e.TLS == nil:
		e.TLS = &tls.Config{}
	}
	password, _ := u.User.Password()
	e.User, e.Password = cmp.Or(e.User, u.User.Username()), cmp.Or(e.Password, password)
	e.Address = u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/")
	return nil
}

// readBrokers also takes them as Kafka's own settings spell them: SASL_SSL://host:9092.
func readBrokers(e *Endpoint, part Part, v Values) error {
	secure, err := v.isOn(part.key("tls"))
	if err != nil {
		return err
	}
	brokers := strings.FieldsFunc(v.text(string(part)), func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) })
	for i, broker := range brokers {
		if protocol := protocolPattern.FindStringSubmatch(broker); protocol != nil {
			broker, secure = broker[len(protocol[0]):], secure || strings.EqualFold(protocol[1], "SSL")
		}
		host, port, err := net.SplitHostPort(broker)
		if !strings.Contains(broker, ":") {
			host, port, err = broker, strconv.Itoa(part.usualPort()), nil
		}
		if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || !hostPattern.MatchString(host) {
			return faultf(string(part), "each broker must look like HOST:9092")
		}
		brokers[i] = net.JoinHostPort(host, port)
	}
	if secure && e.TLS == nil {
		e.TLS = &tls.Config{}
	}
	e.Address, e.SASL = strings.Join(brokers, ","), strings.ReplaceAll(strings.ToUpper(v.text(part.key("sasl"))), "_", "-")
	switch {
	case len(brokers) == 0:
		return faultf(string(part), "each broker must look like HOST:9092")
	case e.SASL == "" && e.User != "":
		return faultf(part.key("user"), "a user needs a SASL mechanism: %s", strings.Join(mechanisms, ", "))
	case e.SASL != "" && !slices.Contains(mechanisms, e.SASL):
		return faultf(part.key("sasl"), "the mechanisms are %s", strings.Join(mechanisms, ", "))
	case e.SASL != "" && (e.User == "" || e.Password == ""):
		return faultf(part.key("sasl"), "%s needs a user and a password", e.SASL)
	}
	return nil
}
