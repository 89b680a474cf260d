package ksql

import (
	"cmp"
	"crypto/tls"
	"net"
	"net/http"
	"time"
)

// connectLimit bounds the dialling, and then the TLS handshake, so that an address which swallows packets is named in seconds.
const connectLimit = 10 * time.Second

func defaultTransport() http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSHandshakeTimeout: connectLimit,
		MaxIdleConnsPerHost: 64, // Concurrent look-ups would otherwise open a connection each.
		IdleConnTimeout:     30 * time.Second,
	}
}

func splitByProtocol(base *http.Client, config *tls.Config) (http1, http2 *http.Client) {
	var one, two http.Protocols
	one.SetHTTP1(true)
	two.SetHTTP2(true)
	two.SetUnencryptedHTTP2(true)
	return withProtocols(base, config, one), withProtocols(base, config, two)
}

func withProtocols(base *http.Client, config *tls.Config, protocols http.Protocols) *http.Client {
	transport := base.Transport
	if transport == nil {
		transport = defaultTransport()
	}
	if standard, ok := transport.(*http.Transport); ok {
		clone := standard.Clone()
		clone.Protocols, clone.TLSNextProto = &protocols, nil
		if clone.TLSClientConfig = cmp.Or(config.Clone(), clone.TLSClientConfig); clone.TLSClientConfig != nil {
			clone.TLSClientConfig.NextProtos = nil
		}
		transport = clone
	} else {
		transport = sendOnce{transport}
	}
	return &http.Client{
		Transport:     transport,
		Jar:           base.Jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// sendOnce takes from a caller's transport the means to send a body again. Over
// HTTP/2, net/http does that after some resets that the server may send late.
// Over HTTP/1.1 it repeats a POST only if none of it was written, which is safe.
type sendOnce struct{ next http.RoundTripper }

func (s sendOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	once := *request
	once.GetBody = nil
	return s.next.RoundTrip(&once)
}

func (s sendOnce) CloseIdleConnections() { (&http.Client{Transport: s.next}).CloseIdleConnections() }
